package index_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"provd/index"
	"provd/index/indextest"
)

// The victim works through numbered steps, and prints each one that it has finished.
//
// Step n ingests version n of document n and of document 0, if n%4 is 0 or 1;
// forgets document n-1 if it is 2; and compacts if it is 3. It also counts in the State.
func doStep(t *testing.T, db *index.Local, n int) {
	t.Helper()
	switch n % 4 {
	case 0, 1:
		doc := article(n, n)
		doc.Text += fmt.Sprintf(" mark%dx", n) + strings.Repeat(" more", 1000*(n%7))
		indextest.Ingest(t, db, doc, article(0, n))
	case 2:
		must(db.Forget(t.Context(), byID(fmt.Sprint("a", n-1))))(t)
	case 3:
		must(db.Compact(t.Context()))(t)
		check(t, db.State().Apply(t.Context(), index.Change{Key: "step", Value: []byte(strconv.Itoa(n))}))
	}
}

func TestVictim(t *testing.T) {
	first, dir, _ := strings.Cut(os.Getenv("PROVD_TEST_VICTIM"), " ")
	if dir == "" {
		t.Skip("TestKills runs this in a process of its own")
	}
	db := must(index.Open(t.Context(), dir, index.Options{NoModel: true}))(t)
	for n := must(strconv.Atoi(first))(t); ; n++ {
		fmt.Println(n - 1)
		doStep(t, db, n)
	}
}

// TestKills kills a writer at random moments. PROVD_TEST_KILLS sets how often.
func TestKills(t *testing.T) {
	kills := 8
	if setting := os.Getenv("PROVD_TEST_KILLS"); setting != "" {
		kills = must(strconv.Atoi(setting))(t)
	}
	t.Parallel()
	db := indextest.New(t, article(0, 0))
	random := rand.New(rand.NewPCG(3, 4))
	acknowledged := 3
	check(t, db.State().Apply(t.Context(), index.Change{Key: "step", Value: []byte("3")}))
	var killedIn [4]int
	for range kills {
		acknowledged = runVictim(t, db.Folder(), acknowledged+1, time.Duration(random.Int64N(int64(400*time.Millisecond))))
		killedIn[(acknowledged+1)%4]++
		verify(t, db)
		stored := texts(t, db)
		for n := 4; n <= acknowledged; n++ {
			_, present := stored[fmt.Sprint("a", n)]
			if beingForgotten := n%4 == 1 && n == acknowledged; !beingForgotten {
				equal(t, fmt.Sprintf("document %d after step %d is present", n, acknowledged), present, n%4 == 0)
			}
		}
		if acknowledged >= 4 {
			last := acknowledged - max(0, acknowledged%4-1)
			if text := stored["a0"]; text != article(0, last).Text && text != article(0, acknowledged+1).Text {
				t.Fatalf("after step %d, document 0 is %q", acknowledged, text)
			}
		}
		if step := must(strconv.Atoi(string(must(db.State().Get(t.Context(), "step"))(t))))(t); step < acknowledged-3 {
			t.Fatalf("after step %d, the state is that of step %d", acknowledged, step)
		}
		if forgotten := (acknowledged-2)/4*4 + 1; forgotten > 4 {
			equal(t, "files with forgotten text", len(filesHolding(t, db.Folder(), fmt.Sprintf("mark%dx", forgotten))), 0)
		}
	}
	t.Logf("%d steps; killed in ingest %d times, in forget %d, in compact %d", acknowledged, killedIn[0]+killedIn[1], killedIn[2], killedIn[3])
}

// runVictim returns the last step that the victim finished.
func runVictim(t *testing.T, dir string, first int, lifetime time.Duration) (acknowledged int) {
	t.Helper()
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestVictim$")
	victim.Env = append(os.Environ(), fmt.Sprintf("PROVD_TEST_VICTIM=%d %s", first, dir))
	victim.Stderr = os.Stderr
	lines := bufio.NewScanner(must(victim.StdoutPipe())(t))
	check(t, victim.Start())
	var killer *time.Timer
	var complaints []string
	for lines.Scan() {
		if n, err := strconv.Atoi(lines.Text()); err == nil {
			acknowledged = n
		} else {
			complaints = append(complaints, lines.Text())
		}
		if killer == nil {
			killer = time.AfterFunc(lifetime, func() { _ = victim.Process.Kill() })
		}
	}
	if err := victim.Wait(); len(complaints) > 0 || killer == nil || killer.Stop() {
		t.Fatalf("the victim ended by itself: %v\n%s", err, strings.Join(complaints, "\n"))
	}
	return acknowledged
}
