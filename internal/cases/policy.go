package cases

import (
	"context"
	"errors"
)

func (j *job) runPolicy(context.Context) ([]Result, error) {
	return nil, errors.New("policy cases are not built yet")
}
