#!/usr/bin/env python3
"""Records a real Slurm, against which the simulated one can be checked.

It starts a controller, an accounting database and eight node daemons on loopback, submits jobs that
only sleep, and saves what an administrator would export. The cluster has nested accounts, partition
factors, billing weights, limits, exclusive jobs and throttled arrays. A run takes about 20 minutes.

It needs root, adds the users u1 to u8, and is for throw-away machines. It needs Debian's slurmctld,
slurmd, slurmdbd, slurm-client, munge and mariadb-server.
"""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SUBMITTING_SECONDS = 720
USERS = [f"u{number}" for number in range(1, 9)]
FIELDS = (
    "JobIDRaw,JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,ElapsedRaw,Timelimit,"
    "ReqCPUS,NCPUS,ReqNodes,NNodes,ReqMem,ReqTRES,AllocTRES,NodeList,Priority,State,Constraints,"
    "Flags,SubmitLine"
)

SCHEDULING = """\
ClusterName=beta
AccountingStorageEnforce=limits,qos
AccountingStorageTRES=gres/gpu
GresTypes=gpu
SchedulerType=sched/backfill
SchedulerParameters={parameters}
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1024
PriorityType=priority/multifactor
PriorityCalcPeriod=1
PriorityDecayHalfLife=8
PriorityMaxAge=10
PriorityWeightFairshare=8000
PriorityWeightAge=2000
PriorityWeightJobSize=1000
PriorityWeightPartition=3000
PriorityWeightQOS=2000
PriorityWeightTRES=cpu=500,gres/gpu=1000
NodeName=a[1-4] {a} CPUs=8 Sockets=1 CoresPerSocket=8 RealMemory=32768
NodeName=b[1-2] {b} CPUs=24 Sockets=2 CoresPerSocket=12 RealMemory=131072 Features=big
NodeName=g[1-2] {g} CPUs=16 Sockets=2 CoresPerSocket=8 RealMemory=65536 Gres=gpu:2
PartitionName=long Nodes=a[1-4],b[1-2] Default=YES MaxTime=5 PriorityJobFactor=1
PartitionName=short Nodes=a[1-4],b[1-2],g[1-2] MaxTime=2 PriorityJobFactor=4
PartitionName=gpu Nodes=g[1-2] MaxTime=5 PriorityJobFactor=2 \
TRESBillingWeights="CPU=1,Mem=0.125G,GRES/gpu=6"
"""

PLUMBING = """\
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}/controller
SlurmdSpoolDir={state}/spool-%n
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd-%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
ReturnToService=2
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePort={accounting_port}
AccountingStoragePass={state}/munge.socket
"""

ACCOUNTING = """\
AuthInfo=socket={state}/munge.socket
DbdHost=localhost
DbdAddr=127.0.0.1
CommunicationParameters=NoInAddrAny
DbdPort={accounting_port}
SlurmUser=root
PidFile={state}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StoragePort={database_port}
StorageUser=root
"""

ACCOUNTS = [
    "add qos high Priority=10 MaxTRESPerUser=cpu=16",
    "add account science Fairshare=60",
    "add account arts Fairshare=40 GrpTRES=cpu=32",
    "add account life Parent=science Fairshare=1",
    "add account matter Parent=science Fairshare=2",
    "add account music Parent=arts Fairshare=1",
    "add user u1 Account=matter Fairshare=2",
    "add user u2,u3 Account=matter Fairshare=1",
    "add user u4 Account=life Fairshare=1 MaxJobs=3",
    "add user u5 Account=life Fairshare=3",
    "add user u6,u7 Account=music Fairshare=1",
    "add user u8 Account=arts Fairshare=1",
    "modify user " + ",".join(USERS) + " set QOS=normal,high DefaultQOS=normal",
]


@dataclass
class Submission:
    """One call of sbatch."""

    second: float
    user: str
    options: list[str]
    run: int


def draw_request(rng: random.Random) -> str:
    """The resources of one job, as sbatch's options."""
    requests = {
        f"-n 1 --mem={rng.choice([1, 2, 8])}G": 25,
        f"-N 1 -n 1 -c {rng.choice([2, 4, 8])}": 25,
        f"-N 1 -n 1 -c {rng.choice([4, 12])} -C big --mem={rng.choice([24, 64])}G": 8,
        f"-N {rng.choice([2, 3])} --ntasks-per-node=4 --mem=8G": 8,
        f"-n {rng.choice([12, 16])} --mem-per-cpu=2G": 6,
        f"-N 1 -n {rng.choice([1, 4])} --exclusive": 8,
        f"-n 1 -c 2 --array=1-{rng.choice([4, 6, 8])}%{rng.choice([2, 3])}": 5,
        f"-N 1 -n 1 -c 4 --gres=gpu:{rng.choice([1, 1, 2])} --mem=16G": 12,
    }
    return rng.choices(list(requests), list(requests.values()))[0]


def draw_workload(seed: int) -> list[Submission]:
    """Submissions that ask for a little more than the cluster can do."""
    rng = random.Random(seed)
    submissions: list[Submission] = []
    second = 0.0
    while second < SUBMITTING_SECONDS:
        run = rng.randint(10, 150)
        minutes = min(5, run // 60 + rng.randint(1, 3))
        request = draw_request(rng)
        partition = "short" if minutes <= 2 and rng.random() < 0.7 else "long"
        if "gpu" in request:
            partition = "gpu"
        options = f"-J j{len(submissions):03} -p {partition} {request} -t {minutes}".split()
        if rng.random() < 0.12 and "--exclusive" not in options:
            options.append("--qos=high")
        user = rng.choices(USERS, [5, 3, 2, 3, 2, 2, 1, 1])[0]
        submissions.append(Submission(second, user, options, run))
        second += rng.expovariate(1 / 4.0)
    return submissions


def output_of(command: str) -> str:
    return subprocess.run(command.split(), check=True, capture_output=True, text=True).stdout


def wait_for(command: str, expected: str = "") -> None:
    """Runs a command until it succeeds and prints what is expected."""
    for _ in range(120):
        result = subprocess.run(command.split(), capture_output=True, text=True, check=False)
        if result.returncode == 0 and expected in result.stdout:
            return
        time.sleep(1)
    raise SystemExit(f"`{command}` did not succeed: {result.stderr}")


class Cluster:
    """The daemons, with their files in one folder."""

    def __init__(self, state: Path) -> None:
        self.state = state
        self.daemons: list[subprocess.Popen[bytes]] = []

    def spawn(self, command: str) -> None:
        with (self.state / "daemons.log").open("ab") as log:
            self.daemons.append(subprocess.Popen(command.split(), stdout=log, stderr=log))

    def configure(self, port: int, parameters: str) -> None:
        state = self.state
        state.chmod(0o755)
        places = {"state": state, "accounting_port": port + 1, "database_port": port + 2}
        ports = {"a": (3, 6), "b": (7, 8), "g": (9, 10)}
        addresses = {
            kind: f"NodeHostname=localhost NodeAddr=127.0.0.1 Port=[{port + first}-{port + last}]"
            for kind, (first, last) in ports.items()
        }
        scheduling = SCHEDULING.format(parameters=parameters, **addresses)
        (state / "slurm.conf").write_text(PLUMBING.format(port=port, **places) + scheduling)
        (state / "slurmdbd.conf").write_text(ACCOUNTING.format(**places))
        (state / "slurmdbd.conf").chmod(0o600)
        (state / "gres.conf").write_text(f"NodeName=g[1-2] Name=gpu File={state}/gpu[0-1]\n")
        for gpu in ["gpu0", "gpu1"]:
            (state / gpu).touch()
        (state / "job.sh").write_text('#!/bin/sh\nsleep "$1"\n')
        os.environ.update(SLURM_CONF=str(state / "slurm.conf"), TZ="UTC")
        os.environ.update(SBATCH_OUTPUT="/dev/null")

    def start(self, port: int) -> None:
        state = self.state
        output_of(f"mungekey --create --keyfile {state}/munge.key")
        self.spawn(
            f"munged --foreground --force --key-file {state}/munge.key --socket "
            f"{state}/munge.socket --pid-file {state}/munged.pid --seed-file {state}/munge.seed"
        )
        database = f"--no-defaults --user=root --datadir={state}/database"
        output_of(f"mariadb-install-db {database} --auth-root-authentication-method=normal")
        self.spawn(
            f"mariadbd {database} --socket={state}/database.socket --bind-address=127.0.0.1 "
            f"--port={port + 2}"
        )
        wait_for(f"mariadb-admin --no-defaults --socket={state}/database.socket ping")
        self.spawn("slurmdbd -D")
        wait_for("sacctmgr show cluster")
        for change in ["add cluster beta", *ACCOUNTS]:
            output_of(f"sacctmgr --immediate {change}")
        self.spawn("slurmctld -D")
        for node in ["a1", "a2", "a3", "a4", "b1", "b2", "g1", "g2"]:
            self.spawn(f"slurmd -D -N {node}")
        wait_for("sinfo --noheader --partition=short --format=%T=%D", "idle=8")

    def stop(self) -> None:
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait()


def submit(submissions: list[Submission], state: Path) -> None:
    began = time.monotonic()
    for job in submissions:
        time.sleep(max(0, began + job.second - time.monotonic()))
        command = ["sbatch", *job.options, "job.sh", str(job.run)]
        subprocess.run(command, user=job.user, group=job.user, cwd=state, check=True)
    while output_of("squeue --noheader"):
        time.sleep(5)


def export(state: Path, out: Path) -> None:
    # The controller sends its last records to the database a little later.
    time.sleep(15)
    sacct = "sacct --allusers --allocations --parsable2 --noconvert --duplicates"
    (out / "jobs.sacct").write_text(output_of(f"{sacct} --starttime=now-1days --format={FIELDS}"))
    (out / "qos.txt").write_text(output_of("sacctmgr --parsable2 show qos"))
    output_of(f"sacctmgr dump beta file={out}/accounts.cfg")
    settings = (state / "slurm.conf").read_text()
    (out / "slurm.conf").write_text(settings[settings.index("ClusterName") :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the exports")
    parser.add_argument("--seed", type=int, default=1, help="of the workload")
    parser.add_argument("--port", type=int, default=22000, help="the first of 11 that are used")
    parser.add_argument("--delay", type=float, default=0, help="seconds before the first job")
    parser.add_argument("--parameters", default="bf_interval=10,bf_resolution=10,bf_window=60")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True)
    for user in USERS:
        subprocess.run(["useradd", user], capture_output=True, check=False)
    state = Path(tempfile.mkdtemp())
    cluster = Cluster(state)
    try:
        cluster.configure(arguments.port, arguments.parameters)
        cluster.start(arguments.port)
        time.sleep(arguments.delay)
        submit(draw_workload(arguments.seed), state)
        export(state, arguments.out.resolve())
    finally:
        cluster.stop()
    shutil.rmtree(state)


if __name__ == "__main__":
    main()
