#!/usr/bin/env bash
# `checkout` offers 2 MiB/s at a quota of 1 MiB/s. `storefront` and `fulfilment` stay within theirs.
set -euo pipefail

bootstrap=$1
mib=1048576
forever=1000000000000

kafka() { "$(dirname "$0")/bin/kafka-$1.sh" --bootstrap-server "$bootstrap" "${@:2}"; }

create_topic() {
  # This fails until all three brokers have registered.
  until kafka topics --create --if-not-exists --topic "$1" --partitions "$2" --replication-factor 3; do
    sleep 3
  done
}

produce() {
  kafka producer-perf-test --topic "$2" --throughput "$3" --record-size 1024 --num-records $forever \
    --command-property "client.id=$1" linger.ms=100 batch.size=131072 buffer.memory=$((4 * mib))
}

create_topic orders 1
create_topic page-views 6
kafka configs --alter --entity-type clients --entity-default \
  --add-config "producer_byte_rate=$((50 * mib)),consumer_byte_rate=$((100 * mib))"
kafka configs --alter --entity-type clients --entity-name checkout \
  --add-config "producer_byte_rate=$mib"

produce checkout orders 2048 &
produce storefront page-views 300 &
kafka console-consumer --topic orders --group fulfilment --command-property client.id=fulfilment >/dev/null &
# When one ends, so does the container, and Compose starts it again.
wait -n
