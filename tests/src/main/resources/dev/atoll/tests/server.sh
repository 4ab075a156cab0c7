#!/usr/bin/env bash
# Runs a throw-away server in the foreground, on loopback. The server takes over this script's process id.
# An empty directory is initialised first; a used one keeps its data. The administrator has no password.
#
#   server.sh mysql|postgresql BINARIES DIRECTORY PORT [--option=value ...]
set -euo pipefail
dbms=$1 binaries=$2 directory=$3 port=$4
shift 4
cd "$directory"

if [ "$dbms" = mysql ]; then
  mysqld=("$binaries/mysqld" --no-defaults --user="$(id -un)" --datadir="$directory/data" --skip-log-bin)
  [ -d data ] || "${mysqld[@]}" --initialize-insecure "$@"
  rm -f socket.lock
  exec "${mysqld[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$directory/socket" --loose-mysqlx=OFF \
    --secure-file-priv=NULL --max-connections=1500 "$@"
fi

# PostgreSQL refuses to run as root.
as_user=(env)
if [ "$(id -u)" = 0 ]; then
  chown nobody "$directory"
  as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi
if [ ! -d data ]; then
  "${as_user[@]}" "$binaries/initdb" -D data -U postgres -E UTF8 --locale=C.UTF-8 --auth=trust --no-sync
  # Other accounts need their passwords, as in production.
  printf '%s\n' 'local all postgres trust' 'host all postgres 127.0.0.1/32 trust' \
    'host all all 127.0.0.1/32 scram-sha-256' >data/pg_hba.conf
fi
exec "${as_user[@]}" "$binaries/postgres" -D data -p "$port" -k "$directory" --listen_addresses=127.0.0.1 \
  --max_prepared_transactions=200 --max_connections=600 --jit=off "$@"
