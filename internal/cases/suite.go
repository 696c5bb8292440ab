package cases

import (
	"context"
	"errors"
)

func (j *job) runSuite(context.Context) ([]Result, error) {
	return nil, errors.New("suite cases are not built yet")
}
