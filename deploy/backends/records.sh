#!/bin/sh
# Backs up and restores keys, cases and the audit trail, from the database that SKETSA_* settings name.
set -eu
umask 077
action=${1:-} target=${2:?usage: records.sh backup FOLDER | restore FILE}
url=${SKETSA_DATABASE_URL:-} sqlite=${SKETSA_DATA_DIR:-$HOME/.local/share/sketsa}/records.sqlite

refuse() {
    echo "$1" >&2
    exit 2
}

query() {
    psql --no-psqlrc --tuples-only --no-align --dbname "$url" --command "$1"
}

# One consistent state, also while a server writes. The new file gets its name only when it is whole.
copy_sqlite() {
    [ -s "$1" ] || refuse "There are no records at $1."
    rm -f "$2.partial"
    sqlite3 "$1" "SELECT version_num FROM alembic_version" >/dev/null
    sqlite3 "$1" "VACUUM INTO '$(printf %s "$2.partial" | sed "s/'/''/g")'"
}

publish() {
    sync "$1.partial"
    mv "$1.partial" "$1"
    echo "$1"
}

case $action in
    backup)
        mkdir -p "$target"
        file=$target/sketsa-$(date -u +%Y%m%dT%H%M%SZ).backup
        trap 'rm -f "$file.partial"' EXIT
        if [ "$url" ]; then
            pg_dump --format custom --dbname "$url" --file "$file.partial"
        else
            copy_sqlite "$sqlite" "$file"
        fi
        publish "$file"
        # Only after a good backup, so that a run of failures never removes the last one.
        if [ "${KEEP_DAYS:-}" ]; then
            find "$target" -maxdepth 1 -name 'sketsa-*.backup' -mmin "+$((KEEP_DAYS * 1440))" -delete
        fi
        ;;
    restore)
        if [ "$url" ]; then
            # A gateway makes empty tables when it starts. Those may be replaced, but records never are.
            tables=$(query "SELECT to_regclass('agencies')")
            [ -z "$tables" ] || [ "$(query 'SELECT count(*) FROM agencies')" = 0 ] ||
                refuse "This database holds records. Restore into a new one."
            pg_restore --single-transaction --clean --if-exists --no-owner --no-privileges --dbname "$url" "$target"
        else
            [ ! -e "$sqlite" ] && [ ! -e "$sqlite-wal" ] || refuse "$sqlite exists. Restore into a new data folder."
            mkdir -p "$(dirname "$sqlite")"
            copy_sqlite "$target" "$sqlite"
            publish "$sqlite"
        fi
        ;;
    *) refuse "The action must be backup or restore." ;;
esac
