package main

import (
	"errors"
	"os"
)

func peakResident(*os.ProcessState) (bytes int64, err error) {
	return 0, errors.New("peak memory is not measured on Windows")
}
