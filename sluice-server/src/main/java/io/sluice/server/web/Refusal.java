package io.sluice.server.web;

/// Ends a request early. It unwinds to where the answer is sent.
final class Refusal extends RuntimeException {
  private final Reply reply;

  Refusal(Reply reply) {
    super(null, null, false, false);
    this.reply = reply;
  }

  Refusal(int status, String reason) {
    this(Reply.text(status, reason));
  }

  Reply reply() {
    return reply;
  }
}
