package cases

import (
	"context"
	"errors"
)

func (j *job) runTranscript(context.Context) ([]Result, error) {
	return nil, errors.New("transcript cases are not built yet")
}
