# Cuts the output of "go test -v" down to a line for each package and the logs of the tests
# that did not pass, then lists the skipped tests with their reasons.

# These lines say which test the next ones come from.
/^=== (RUN|PAUSE|CONT|NAME) / {
	test = $3
	if (!(test in output)) {
		order[++tests] = test
		output[test] = ""
	}
	next
}

/^ *--- (PASS|FAIL|SKIP): / {
	result[$3] = $2
	test = ""
	next
}

/^(PASS|FAIL)$/ || /^\?.*\[no test files\]$/ { next }

# The end of a package. A test with no result was cut short by a panic or a time-out.
/^(ok +|FAIL)\t/ {
	for (i = 1; i <= tests; i++) {
		test = order[i]
		if (result[test] == "SKIP:")
			skipped[++skip_count] = $2 " " test ": " last_line[test]
		else if (result[test] != "PASS:")
			printf "--- %s %s\n%s", (result[test] == "" ? "UNFINISHED:" : "FAIL:"), test, output[test]
	}
	print
	fflush()
	failed = failed || $1 == "FAIL"
	tests = 0
	test = ""
	split("", output)
	split("", result)
	split("", last_line)
	next
}

test == "" {
	print
	next
}

{ output[test] = output[test] $0 "\n" }

NF > 0 {
	sub(/^[ \t]+/, "")
	last_line[test] = $0
}

END {
	print (skip_count ? "\nSkipped tests:" : "\nNo test was skipped.")
	for (i = 1; i <= skip_count; i++)
		print "  " skipped[i]
	# Installing more cannot free the tests of a container's seccomp filter.
	for (i = 1; i <= skip_count; i++)
		avoidable += skipped[i] !~ /this process is confined/
	if (avoidable && skips == "fail") {
		print "With TRICC_TEST_SKIPS=fail, every test must run."
		failed = 1
	}
	exit failed
}
