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
