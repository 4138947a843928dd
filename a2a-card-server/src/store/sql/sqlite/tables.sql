-- Version 1 of the tables. ARCHITECTURE.md describes them.
CREATE TABLE a2a_format (version INTEGER NOT NULL);
INSERT INTO a2a_format VALUES (1);

CREATE TABLE a2a_tasks (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    context BLOB NOT NULL,
    state TEXT NOT NULL,
    changed_at INTEGER NOT NULL,
    version INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    lease INTEGER NOT NULL,
    is_halted INTEGER NOT NULL DEFAULT FALSE
);
CREATE INDEX a2a_tasks_by_owner ON a2a_tasks (owner, state, changed_at, id);
CREATE INDEX a2a_tasks_by_context ON a2a_tasks (context, owner, changed_at);
CREATE INDEX a2a_tasks_working ON a2a_tasks (number) WHERE state = 'working';
CREATE INDEX a2a_tasks_waiting ON a2a_tasks (changed_at)
    WHERE state IN ('input-required', 'auth-required');
CREATE INDEX a2a_tasks_finished ON a2a_tasks (changed_at)
    WHERE state IN ('completed', 'failed', 'canceled', 'rejected');

CREATE TABLE a2a_events (
    task INTEGER NOT NULL,
    version INTEGER NOT NULL,
    message_key BLOB,
    entry TEXT NOT NULL,
    PRIMARY KEY (task, version)
);
CREATE UNIQUE INDEX a2a_events_by_message ON a2a_events (message_key) WHERE message_key IS NOT NULL;

CREATE TABLE a2a_webhooks (
    task TEXT NOT NULL,
    id BLOB NOT NULL,
    config TEXT NOT NULL,
    owed INTEGER NOT NULL,
    due INTEGER,
    PRIMARY KEY (task, id)
);
CREATE INDEX a2a_webhooks_due ON a2a_webhooks (due) WHERE due IS NOT NULL;

CREATE TABLE a2a_counts (
    owner TEXT NOT NULL,
    state TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    PRIMARY KEY (owner, state)
) WITHOUT ROWID;

CREATE TRIGGER a2a_made AFTER INSERT ON a2a_tasks BEGIN
    INSERT INTO a2a_counts VALUES (new.owner, new.state, 1)
    ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;

CREATE TRIGGER a2a_changed AFTER UPDATE OF state ON a2a_tasks WHEN new.state <> old.state BEGIN
    UPDATE a2a_counts SET tasks = tasks - 1 WHERE owner = old.owner AND state = old.state;
    INSERT INTO a2a_counts VALUES (new.owner, new.state, 1)
    ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;

CREATE TRIGGER a2a_removed AFTER DELETE ON a2a_tasks BEGIN
    DELETE FROM a2a_events WHERE task = old.number;
    DELETE FROM a2a_webhooks WHERE task = old.id;
    UPDATE a2a_counts SET tasks = tasks - 1 WHERE owner = old.owner AND state = old.state;
    DELETE FROM a2a_counts WHERE owner = old.owner AND tasks = 0;
END;
