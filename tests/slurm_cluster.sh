#!/usr/bin/env bash
# Usage: unshare --net --mount --pid --fork --mount-proc slurm_cluster.sh SCRATCH COMMAND...
# Runs COMMAND beside a one-node Slurm that lives and dies inside those namespaces.
set -euo pipefail
scratch=$1
shift
ip link set lo up
# Slurm resolves names only for an address family that has an address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
mkdir -p "$scratch"/{etc,state,spool} /run/munge
mount --bind "$scratch/etc" /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run/munge
node=$(hostname -s)
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=leafwave
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
NodeName=$node NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=$node Default=YES
CONF
mungekey --create --keyfile "$scratch/munge.key"
munged --force --key-file "$scratch/munge.key" --log-file "$scratch/munged.log" \
    --seed-file "$scratch/munged.seed"
slurmctld
slurmd
"$@"
squeue --states=COMPLETED --noheader | wc -l >"$scratch/completed"
