-- Each client has an account of its own, so that no two transactions conflict.
\set delta random(-5000, 5000)
\set aid :client_id + 1
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance + :delta WHERE aid = :aid;
SELECT abalance AS balance FROM pgbench_accounts WHERE aid = :aid \gset
INSERT INTO pgbench_history (aid, delta, tid, mtime) VALUES (:aid, :delta, :balance, CURRENT_TIMESTAMP);
END;
