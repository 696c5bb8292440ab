package cases

import (
	"context"
	"errors"
)

func (j *job) runGolden(context.Context) ([]Result, error) {
	return nil, errors.New("golden cases are not built yet")
}
