# The password is set at each start, so that it is in no image.
set -eu
quoted=$(printf %s "$POSTGRES_PASSWORD" | sed "s/'/''/g")
printf "ALTER ROLE postgres PASSWORD '%s'\n" "$quoted" | postgres --single -c exit_on_error=on postgres >/dev/null
exec postgres
