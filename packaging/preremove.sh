#!/bin/sh
set -e

# The database in /var/lib/provd is never removed.
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
	systemctl disable --now provd.service
fi
