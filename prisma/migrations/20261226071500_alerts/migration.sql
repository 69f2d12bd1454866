CREATE TABLE alerts (
  cluster_id integer NOT NULL,
  route text NOT NULL,
  key text NOT NULL,
  resolved_at bigint,
  document text NOT NULL,
  PRIMARY KEY (cluster_id, key, route)
);
CREATE INDEX ON alerts (cluster_id, resolved_at);

CREATE TABLE deliveries (
  cluster_id integer NOT NULL,
  route text NOT NULL,
  key text NOT NULL,
  step text NOT NULL,
  state text NOT NULL,
  queued_at bigint NOT NULL,
  due_at bigint NOT NULL,
  attempts integer NOT NULL,
  pauses_route boolean NOT NULL,
  problem text,
  document text NOT NULL,
  PRIMARY KEY (cluster_id, key, route, step)
);
CREATE INDEX ON deliveries (state, due_at);

CREATE TABLE silences (
  cluster_id integer NOT NULL,
  id text NOT NULL,
  until bigint NOT NULL,
  document text NOT NULL,
  PRIMARY KEY (cluster_id, id)
);
