/// Who may connect.
package io.sluice.engine.user;
