#!/usr/bin/env bash
# A Slurm job that stops with a checkpoint before its time is up, and queues itself again until the
# run is finished. It takes the lbm3d of the present folder, or else that on the PATH:
#
#   sbatch --ntasks=8 --gpus-per-node=4 --time=4:00:00 tools/resume.sbatch case.cfg [options]
#
# The signal's 300 seconds must be enough to write a checkpoint.
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

export HWLOC_COMPONENTS=-opencl # or an OpenCL library can take SIGUSR1 from mpirun
mpirun --bind-to none "$(PATH=.:$PATH command -v lbm3d)" "$@" --resume &
run=$!
trap 'kill -USR1 "$run"' USR1
while kill -0 "$run" 2>/dev/null; do wait "$run"; done # a signal cuts a wait short
wait "$run"
status=$?

if ((status == 4)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
