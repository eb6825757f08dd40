#!/bin/sh
# Redis as the queues need it, in the current folder.
set -eu
export REDISCLI_AUTH="${REDIS_PASSWORD:?}"
host=${REDIS_BIND:-0.0.0.0} port=${REDIS_LISTEN_PORT:-6379}

# Deleted and expired jobs stay in the log on disk until it is rewritten.
while sleep 900; do redis-cli -p "$port" bgrewriteaof || true; done &

exec redis-server - <<EOF
bind $host
port $port
requirepass "$REDIS_PASSWORD"
save ""
appendonly yes
# To a volume, a lost machine is a power cut. Only "always" keeps every accepted job through one.
appendfsync ${REDIS_FSYNC:-always}
# Pictures fill the log quickly and compress badly.
auto-aof-rewrite-min-size 512mb
rdbcompression no
# Twice SKETSA_STORE_MEGABYTES.
maxmemory ${REDIS_MEGABYTES:-1024}mb
maxmemory-policy noeviction
EOF
