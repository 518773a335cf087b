collect_ignore = ["on_jvm"]  # test_java.py runs those
