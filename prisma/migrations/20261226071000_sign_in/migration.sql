CREATE TABLE session_keys (
  id integer PRIMARY KEY,
  secret text NOT NULL
);

CREATE TABLE ended_sessions (
  id text PRIMARY KEY,
  expires_at bigint NOT NULL
);
