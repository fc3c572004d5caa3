"""The evaluation's requests, in people's own words, each with the files that it starts from."""

from benchmarks.requests import (
    second_set_aside,
    second_tuning,
    set_aside,
    third_tuning,
    tuning,
    work,
)

SETS = {
    "tuning": tuning.TASKS + second_tuning.TASKS + third_tuning.TASKS,
    "set-aside": set_aside.TASKS + second_set_aside.TASKS,
    "work": work.TASKS,
}
TASKS = {task.name: task for tasks in SETS.values() for task in tasks}
