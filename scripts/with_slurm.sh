#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster on loopback, and stops the cluster afterwards.
# It needs root, and installs Debian's packages if they are missing. It is for throw-away machines.
#
# usage: scripts/with_slurm.sh COMMAND [ARGUMENT...]
set -euo pipefail
export PATH="$PATH:/usr/sbin"

for program in slurmctld slurmd sbatch munged; do
    if ! command -v "$program" >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            slurmctld slurmd slurm-client munge >/dev/null
    fi
done

state=$(mktemp -d)
daemons=()
stop() {
    scancel --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$state"
}
export SLURM_CONF="$state/slurm.conf"
trap stop EXIT

chmod 755 "$state"
mkdir "$state/controller" "$state/node"
mungekey --create --keyfile "$state/munge.key"
cat >"$SLURM_CONF" <<CONFIG
ClusterName=gridsweep
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=node Default=YES
CONFIG

munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &
daemons+=($!)
for _ in $(seq 100); do [ -S "$state/munge.socket" ] || sleep 0.1; done
slurmctld -D >"$state/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$state/slurmd.log" 2>&1 &
daemons+=($!)

is_ready() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
for _ in $(seq 60); do is_ready || sleep 0.5; done
is_ready || { echo "Slurm did not start:"; tail "$state"/*.log; exit 1; } >&2
"$@"
