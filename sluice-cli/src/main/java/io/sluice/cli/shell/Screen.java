package io.sluice.cli.shell;

/// What a person at the prompt sees results on.
interface Screen {
  /// That of a script, which gets every table as it is.
  Screen NONE =
      new Screen() {
        @Override
        public int width() {
          return Integer.MAX_VALUE;
        }

        @Override
        public int height() {
          return Integer.MAX_VALUE;
        }

        @Override
        public void onInterrupt(Runnable action) {}
      };

  int width();

  int height();

  /// Says what Ctrl-C does from now on.
  void onInterrupt(Runnable action);
}
