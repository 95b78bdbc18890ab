package audit_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strconv"
	"testing"

	"go.uber.org/goleak"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

func numbered(count int, end error) iter.Seq2[logs.Output, error] {
	return func(yield func(logs.Output, error) bool) {
		for i := range count {
			if !yield(logs.Output{ID: strconv.Itoa(i), Text: "text"}, nil) {
				return
			}
		}
		if end != nil {
			yield(logs.Output{}, end)
		}
	}
}

var errStore = errors.New("the store failed")

// failingAt answers at an uneven pace, and fails for one id.
func failingAt(id string, failure error) audit.Tracer {
	return func(_ context.Context, request attribution.Request) (attribution.Result, error) {
		for range request.ID[len(request.ID)-1] % 5 {
			runtime.Gosched()
		}
		if request.ID != id {
			return attribution.Result{ID: request.ID}, nil
		}
		if failure == nil {
			panic("a fault")
		}
		return attribution.Result{}, failure
	}
}

func TestFindingsKeepTheirOrderUpToAnError(t *testing.T) {
	for name, test := range map[string]struct {
		tracer       audit.Tracer
		end          error
		wantFindings int
		wantError    string
	}{
		"all":          {failingAt("", nil), nil, 3000, "<nil>"},
		"empty text":   {failingAt("5", attribution.ErrEmptyText), nil, 3000, "<nil>"},
		"store fails":  {failingAt("700", errStore), nil, 700, errStore.Error()},
		"tracer fails": {failingAt("700", nil), nil, 700, "internal error: a fault"},
		"stream fails": {failingAt("", nil), errStore, 3000, errStore.Error()},
	} {
		count, last := 0, error(nil)
		for finding, err := range audit.Trace(t.Context(), test.tracer, numbered(3000, test.end), attribution.Options{}) {
			if last = err; err != nil {
				continue
			}
			if finding.ID != strconv.Itoa(count) || !finding.Empty() && finding.Result.ID != finding.ID {
				t.Fatalf("%s: finding %d is %+v", name, count, finding)
			}
			count++
		}
		if count != test.wantFindings || fmt.Sprint(last) != test.wantError {
			t.Errorf("%s: %d findings, then %v", name, count, last)
		}
	}
}

func TestCancellingEndsWithAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range audit.Trace(ctx, failingAt("", nil), numbered(1e9, nil), attribution.Options{}) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("ended with %v", last)
	}
}

func BenchmarkOverhead(b *testing.B) {
	tracer := func(context.Context, attribution.Request) (attribution.Result, error) {
		return attribution.Result{}, nil
	}
	for _, err := range audit.Trace(b.Context(), tracer, numbered(b.N, nil), attribution.Options{}) {
		if err != nil {
			b.Fatal(err)
		}
	}
}
