CREATE TABLE "notes" (
    "cluster_id" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "at" BIGINT NOT NULL,
    "incident_id" TEXT,
    "document" TEXT NOT NULL,

    CONSTRAINT "notes_pkey" PRIMARY KEY ("cluster_id","id")
);

CREATE INDEX "notes_cluster_id_at_idx" ON "notes"("cluster_id", "at");

CREATE INDEX "notes_cluster_id_incident_id_idx" ON "notes"("cluster_id", "incident_id");
