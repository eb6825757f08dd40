#!/bin/sh
# PostgreSQL's image runs this at its first start. The gateway's role owns one database, and is no superuser.
set -eu
psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --username "$POSTGRES_USER" --dbname postgres <<'EOF'
\getenv password GATEWAY_PASSWORD
CREATE ROLE sketsa LOGIN PASSWORD :'password';
CREATE DATABASE sketsa OWNER sketsa;
EOF
