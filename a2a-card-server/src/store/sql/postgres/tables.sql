-- Version 1 of the tables. ARCHITECTURE.md describes them.
CREATE TABLE a2a_format (version bigint PRIMARY KEY);
INSERT INTO a2a_format VALUES (1);

CREATE TABLE a2a_tasks (
    number bigserial PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    owner text COLLATE "C" NOT NULL,
    context bytea NOT NULL,
    state text COLLATE "C" NOT NULL,
    changed_at bigint NOT NULL,
    version bigint NOT NULL,
    bytes bigint NOT NULL,
    lease bigint NOT NULL,
    is_halted boolean NOT NULL DEFAULT FALSE
) WITH (autovacuum_vacuum_scale_factor = 0.01);
CREATE INDEX a2a_tasks_by_owner ON a2a_tasks (owner, state, changed_at, id);
CREATE INDEX a2a_tasks_by_context ON a2a_tasks (context, owner, changed_at);
CREATE INDEX a2a_tasks_working ON a2a_tasks (changed_at) WHERE state = 'working';
CREATE INDEX a2a_tasks_waiting ON a2a_tasks (changed_at)
    WHERE state IN ('input-required', 'auth-required');
CREATE INDEX a2a_tasks_finished ON a2a_tasks (changed_at)
    WHERE state IN ('completed', 'failed', 'canceled', 'rejected');

CREATE TABLE a2a_events (
    task bigint NOT NULL,
    version bigint NOT NULL,
    message_key bytea,
    entry text NOT NULL,
    PRIMARY KEY (task, version)
);
CREATE UNIQUE INDEX a2a_events_by_message ON a2a_events (message_key) WHERE message_key IS NOT NULL;

CREATE TABLE a2a_webhooks (
    task text COLLATE "C" NOT NULL,
    id bytea NOT NULL,
    config text NOT NULL,
    owed bigint NOT NULL,
    due bigint,
    PRIMARY KEY (task, id)
);
CREATE INDEX a2a_webhooks_due ON a2a_webhooks (due) WHERE due IS NOT NULL;

-- A count is the sum over its slots.
CREATE TABLE a2a_counts (
    owner text COLLATE "C" NOT NULL,
    state text COLLATE "C" NOT NULL,
    slot integer NOT NULL,
    tasks bigint NOT NULL,
    PRIMARY KEY (owner, state, slot)
) WITH (fillfactor = 50);

CREATE FUNCTION a2a_count() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    own integer := 0;
BEGIN
    -- Transactions that run at once count in different slots, so none waits for another.
    WHILE NOT pg_try_advisory_xact_lock(TG_RELID::integer, own) LOOP
        own := own + 1;
    END LOOP;
    IF TG_OP = 'INSERT' THEN
        INSERT INTO a2a_counts SELECT owner, state, own, count(*) FROM added GROUP BY 1, 2
        ON CONFLICT (owner, state, slot) DO UPDATE SET tasks = a2a_counts.tasks + excluded.tasks;
    ELSIF TG_OP = 'UPDATE' THEN
        INSERT INTO a2a_counts SELECT owner, state, own, sum(tasks) FROM (
            SELECT owner, state, 1 AS tasks FROM added UNION ALL SELECT owner, state, -1 FROM removed
        ) changes GROUP BY 1, 2 HAVING sum(tasks) <> 0
        ON CONFLICT (owner, state, slot) DO UPDATE SET tasks = a2a_counts.tasks + excluded.tasks;
    ELSE
        DELETE FROM a2a_events WHERE task = ANY (ARRAY(SELECT number FROM removed));
        DELETE FROM a2a_webhooks WHERE task = ANY (ARRAY(SELECT id FROM removed));
        -- This gathers the slots too, so that an owner with no task leaves no row.
        WITH gathered AS (
            DELETE FROM a2a_counts WHERE (owner, state, slot) IN (
                SELECT owner, state, slot FROM a2a_counts
                WHERE owner = ANY (ARRAY(SELECT owner FROM removed)) FOR UPDATE SKIP LOCKED
            ) RETURNING owner, state, tasks
        )
        INSERT INTO a2a_counts SELECT owner, state, own, sum(tasks) FROM (
            SELECT * FROM gathered UNION ALL SELECT owner, state, -1 FROM removed
        ) changes GROUP BY 1, 2 HAVING sum(tasks) <> 0
        ON CONFLICT (owner, state, slot) DO UPDATE SET tasks = a2a_counts.tasks + excluded.tasks;
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER a2a_made AFTER INSERT ON a2a_tasks
    REFERENCING NEW TABLE AS added EXECUTE FUNCTION a2a_count();
CREATE TRIGGER a2a_changed AFTER UPDATE ON a2a_tasks
    REFERENCING OLD TABLE AS removed NEW TABLE AS added EXECUTE FUNCTION a2a_count();
CREATE TRIGGER a2a_removed AFTER DELETE ON a2a_tasks
    REFERENCING OLD TABLE AS removed EXECUTE FUNCTION a2a_count();
