CREATE TABLE "clusters" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "demo" BOOLEAN NOT NULL,
    "document" TEXT NOT NULL,
    "kafka_cluster_id" TEXT,
    "kafka_version" TEXT,
    "first_poll_at" BIGINT,
    "last_poll_at" BIGINT,
    "interval_ms" INTEGER,
    "quotas_since" BIGINT,
    "halted" TEXT,

    CONSTRAINT "clusters_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "cluster_documents" (
    "cluster_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "cluster_documents_pkey" PRIMARY KEY ("cluster_id","name")
);

CREATE TABLE "polls" (
    "cluster_id" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "failures" TEXT,

    CONSTRAINT "polls_pkey" PRIMARY KEY ("cluster_id","at")
);

CREATE TABLE "node_states" (
    "cluster_id" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "node_states_pkey" PRIMARY KEY ("cluster_id","at")
);

CREATE TABLE "series" (
    "cluster_id" INTEGER NOT NULL,
    "kind" SMALLINT NOT NULL,
    "id" BIGINT NOT NULL,
    "key" TEXT NOT NULL,
    "used_until" BIGINT NOT NULL,

    CONSTRAINT "series_pkey" PRIMARY KEY ("cluster_id","kind","id")
);

CREATE TABLE "series_lists" (
    "cluster_id" INTEGER NOT NULL,
    "tier" SMALLINT NOT NULL,
    "id" BIGINT NOT NULL,
    "series_ids" BIGINT[],
    "used_until" BIGINT NOT NULL,

    CONSTRAINT "series_lists_pkey" PRIMARY KEY ("cluster_id","tier","id")
);

CREATE TABLE "frames" (
    "cluster_id" INTEGER NOT NULL,
    "kind" SMALLINT NOT NULL,
    "tier" SMALLINT NOT NULL,
    "at" BIGINT NOT NULL,
    "list_id" BIGINT NOT NULL,
    "source" INTEGER NOT NULL,
    "seconds" REAL NOT NULL,
    "dense" BYTEA NOT NULL,
    "sparse" BYTEA NOT NULL,

    CONSTRAINT "frames_pkey" PRIMARY KEY ("cluster_id","kind","tier","at","list_id","source")
) PARTITION BY RANGE ("tier", "at");

-- Beyond what schema.prisma can say: the partitioning above, and that values do not compress.
ALTER TABLE "frames" ALTER "dense" SET STORAGE EXTERNAL;
ALTER TABLE "series_lists" ALTER "series_ids" SET STORAGE EXTERNAL;

CREATE TABLE "pending_folds" (
    "cluster_id" INTEGER NOT NULL,
    "tier" SMALLINT NOT NULL,
    "at" BIGINT NOT NULL,

    CONSTRAINT "pending_folds_pkey" PRIMARY KEY ("cluster_id","tier","at")
);

CREATE TABLE "tier_horizons" (
    "cluster_id" INTEGER NOT NULL,
    "tier" SMALLINT NOT NULL,
    "expired_before" BIGINT NOT NULL,

    CONSTRAINT "tier_horizons_pkey" PRIMARY KEY ("cluster_id","tier")
);

CREATE TABLE "partitions" (
    "cluster_id" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "leader" INTEGER,
    "document" TEXT NOT NULL,

    CONSTRAINT "partitions_pkey" PRIMARY KEY ("cluster_id","topic","partition")
);

CREATE TABLE "partition_changes" (
    "cluster_id" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "partition_changes_pkey" PRIMARY KEY ("cluster_id","topic","partition","at")
);

CREATE TABLE "partition_sizes" (
    "cluster_id" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "partition_sizes_pkey" PRIMARY KEY ("cluster_id","topic")
);

CREATE TABLE "isr_events" (
    "cluster_id" INTEGER NOT NULL,
    "id" BIGSERIAL NOT NULL,
    "at" BIGINT NOT NULL,
    "topic" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "isr_events_pkey" PRIMARY KEY ("cluster_id","id")
);

CREATE TABLE "quota_changes" (
    "cluster_id" INTEGER NOT NULL,
    "quota_id" BIGINT NOT NULL,
    "at" BIGINT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "quota_changes_pkey" PRIMARY KEY ("cluster_id","quota_id","at")
);

CREATE TABLE "configs" (
    "cluster_id" INTEGER NOT NULL,
    "resource" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT,

    CONSTRAINT "configs_pkey" PRIMARY KEY ("cluster_id","resource","name","key")
);

CREATE TABLE "marks" (
    "cluster_id" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "id" BIGSERIAL NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "marks_pkey" PRIMARY KEY ("cluster_id","at","id")
);

CREATE TABLE "coverage" (
    "cluster_id" INTEGER NOT NULL,
    "since" BIGINT NOT NULL,
    "until" BIGINT NOT NULL,
    "interval_ms" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "coverage_pkey" PRIMARY KEY ("cluster_id","since")
);

CREATE TABLE "findings" (
    "cluster_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "since" BIGINT NOT NULL,
    "until" BIGINT,
    "incident_id" BIGINT,
    "document" TEXT NOT NULL,

    CONSTRAINT "findings_pkey" PRIMARY KEY ("cluster_id","id")
);

CREATE TABLE "incidents" (
    "cluster_id" INTEGER NOT NULL,
    "id" BIGINT NOT NULL,
    "opened_at" BIGINT NOT NULL,
    "closed_at" BIGINT,
    "document" TEXT NOT NULL,
    "charts" TEXT,

    CONSTRAINT "incidents_pkey" PRIMARY KEY ("cluster_id","id")
);

CREATE TABLE "alerts" (
    "cluster_id" INTEGER NOT NULL,
    "route" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "resolved_at" BIGINT,
    "document" TEXT NOT NULL,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("cluster_id","key","route")
);

CREATE TABLE "deliveries" (
    "cluster_id" INTEGER NOT NULL,
    "route" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "queued_at" BIGINT NOT NULL,
    "due_at" BIGINT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "pauses_route" BOOLEAN NOT NULL,
    "problem" TEXT,
    "document" TEXT NOT NULL,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("cluster_id","key","route","step")
);

CREATE TABLE "silences" (
    "cluster_id" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "until" BIGINT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "silences_pkey" PRIMARY KEY ("cluster_id","id")
);

CREATE TABLE "collectors" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "clusters" TEXT[],
    "since" TIMESTAMPTZ NOT NULL,
    "seen_at" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "collectors_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "leases" (
    "cluster" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,

    CONSTRAINT "leases_pkey" PRIMARY KEY ("cluster")
);

CREATE TABLE "session_keys" (
    "id" INTEGER NOT NULL,
    "secret" TEXT NOT NULL,

    CONSTRAINT "session_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "ended_sessions" (
    "id" TEXT NOT NULL,
    "expires_at" BIGINT NOT NULL,

    CONSTRAINT "ended_sessions_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "clusters_name_key" ON "clusters"("name");

CREATE INDEX "series_lists_used_until_idx" ON "series_lists"("used_until");

CREATE INDEX "isr_events_cluster_id_at_idx" ON "isr_events"("cluster_id", "at");

CREATE INDEX "findings_cluster_id_until_idx" ON "findings"("cluster_id", "until");

CREATE INDEX "findings_cluster_id_incident_id_idx" ON "findings"("cluster_id", "incident_id");

CREATE INDEX "incidents_cluster_id_closed_at_idx" ON "incidents"("cluster_id", "closed_at");

CREATE INDEX "alerts_cluster_id_resolved_at_idx" ON "alerts"("cluster_id", "resolved_at");

CREATE INDEX "deliveries_state_due_at_idx" ON "deliveries"("state", "due_at");
