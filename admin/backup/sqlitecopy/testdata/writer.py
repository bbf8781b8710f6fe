# Moves money between accounts without pause, as a plugin might, until its input ends. The sum never changes.
import random, select, sqlite3, sys

path, mode, habit = sys.argv[1:]

def connect():
    db = sqlite3.connect(path, isolation_level=None, timeout=60)
    db.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = off; PRAGMA wal_autocheckpoint = 20; PRAGMA cache_size = 4")
    return db

db = connect()
db.execute("CREATE TABLE account (id INTEGER PRIMARY KEY, money, notes)")
db.execute("WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 1000) INSERT INTO account SELECT id, 100, zeroblob(2000) FROM n")
db.execute("CREATE INDEX by_money ON account (money)")
print("ready", flush=True)
while not select.select([sys.stdin], [], [], 0.0005)[0]:
    db.execute("BEGIN IMMEDIATE")
    for change in (1, -1) * 5:
        db.execute("UPDATE account SET money = money + ?, notes = randomblob(?) WHERE id = ?", (change, random.randrange(5000), random.randint(1, 1000)))
    db.execute("ROLLBACK" if random.random() < 0.1 else "COMMIT")
    if habit == "reopens":
        db.close()
        db = connect()
    elif habit == "truncates":
        db.executescript("PRAGMA busy_timeout = 1; PRAGMA wal_checkpoint(truncate); PRAGMA busy_timeout = 60000")
