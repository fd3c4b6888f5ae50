"""What a submission may use. Each field is set as `c.Grader.<field>` in `nbgrader_config.py`."""

from dataclasses import asdict, dataclass

MEGABYTE = 2**20
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Limits:
    call_seconds: float = 5
    cell_seconds: float = 20
    submission_seconds: float = 300
    memory_megabytes: float = 2048
    processes: int = 0
    output_megabytes: float = 2
    disk_megabytes: float = 200
    submission_megabytes: float = 100
    code_megabytes: float = 1
    files: int = 1000
    cells: int = 2000

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, int | float) or not 0 <= value < 1e9:
                raise ValueError(f"{name} must be a positive number, not {value!r}.")
            if value == 0 and name != "processes":
                raise ValueError(f"{name} must be above 0.")

    def named(self, name: str) -> str:
        return f"the limit c.Grader.{name} = {getattr(self, name):g}"
