

def test_two_processes_that_start_together_compile_a_kernel_once(package):
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run_kernel, [package] * 2)) == [(11, False), (11, True)]
