#!/bin/sh
set -e

if ! getent passwd provd >/dev/null; then
	adduser --quiet --system --group --home /var/lib/provd provd
	chmod 700 /var/lib/provd
fi

# The service is left for the administrator to enable; a running one follows an upgrade.
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	systemctl try-restart provd.service
fi
