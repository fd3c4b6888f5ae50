"""How any exercise is declared and judged. The exercises are in the packages beside this one."""
