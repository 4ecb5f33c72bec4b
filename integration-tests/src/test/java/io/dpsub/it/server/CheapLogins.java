package io.dpsub.it.server;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Hashing a password is most of a login's time, and the tests log in thousands of times. A random
 * password that is sent over loopback can do without.
 */
final class CheapLogins {

  /** An old pgjdbc refuses SCRAM with one iteration, so it must not see the verifier. */
  private static final String PLAIN_PASSWORDS =
      """
      DO $$ BEGIN
        EXECUTE format('COPY (SELECT %L) TO %L',
          'host all all 127.0.0.1/32 password', current_setting('hba_file'));
      END $$;""";

  private CheapLogins() {}

  /** It restarts the server, since nothing tells when a reload is over. */
  static void arrange(TestServer server) {
    Login superuser = new Login(server.url());
    try {
      superuser.execute(
          PLAIN_PASSWORDS
              + "ALTER ROLE CURRENT_USER PASSWORD '"
              + verifier(superuser.property("password"))
              + "'");
      server.restart();
    } catch (SQLException | GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** As in RFC 5802, with one iteration and a salt of one zero byte. */
  private static String verifier(String password) throws GeneralSecurityException {
    byte[] salted = hmac(password.getBytes(StandardCharsets.UTF_8), "\0" + "\0\0\0\1");
    byte[] storedKey = MessageDigest.getInstance("SHA-256").digest(hmac(salted, "Client Key"));
    Base64.Encoder base64 = Base64.getEncoder();
    return "SCRAM-SHA-256$1:AA==$%s:%s"
        .formatted(
            base64.encodeToString(storedKey), base64.encodeToString(hmac(salted, "Server Key")));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
  }
}
