"""The evaluation's requests, in people's own words, each with the files that it starts from."""

from benchmarks.requests import set_aside, tuning, tuning_more, work

SETS = {
    "tuning": tuning.TASKS + tuning_more.TASKS,
    "set-aside": set_aside.TASKS,
    "work": work.TASKS,
}
TASKS = {task.name: task for tasks in SETS.values() for task in tasks}
