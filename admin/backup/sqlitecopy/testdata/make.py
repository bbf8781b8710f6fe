# Writes the fixtures with SQLite itself: a database, its log with an unfinished transaction, and the two after a checkpoint.
import shutil, sqlite3, tempfile

with tempfile.TemporaryDirectory() as scratch:
    path = scratch + "/db"
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("""
        PRAGMA page_size = 512; PRAGMA journal_mode = wal; PRAGMA cache_size = 1;
        CREATE TABLE t (a); INSERT INTO t VALUES ('old'); PRAGMA wal_checkpoint(restart);
        INSERT INTO t VALUES (printf('%.900c', 'x')); UPDATE t SET a = 'needle' WHERE a = 'old';
        BEGIN; INSERT INTO t VALUES (printf('%.3000c', 'y'));""")
    shutil.copy(path, "open.db")
    shutil.copy(path + "-wal", "open.db-wal")
    db.close()
    shutil.copy(path, "closed.db")
