package summary

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Cents is an amount in hundredths of any currency. In JSON it is a string, as
// "12.50", since a binary fraction would not sum to the cent.
type Cents int64

// ParseAmount reads an amount such as 2500 or 2500.50. It refuses "2,500" and
// "2.500", which mean different sums in different countries.
func ParseAmount(text string) (Cents, error) {
	whole, decimals, _ := strings.Cut(strings.TrimSpace(text), ".")
	cents, err := strconv.ParseUint(whole+(decimals + "00")[:2], 10, 63)
	if err != nil || len(decimals) > 2 || cents == 0 {
		return 0, fmt.Errorf("%q is no amount: write a number above 0 with at most two decimals and no commas or currency, such as 2500.50", text)
	}
	return Cents(cents), nil
}

func (c Cents) String() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }

// MarshalText writes the amount with two decimals.
func (c Cents) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Payout divides a pool. The payments and Unallocated sum to it exactly.
type Payout struct {
	Pool     Cents     `json:"pool"`
	Payments []Payment `json:"payments"`
	// Unallocated is the whole pool if nothing was attributed, and otherwise 0.
	Unallocated Cents `json:"unallocated"`
}

// Payment is one publisher's part, largest first.
type Payment struct {
	Use
	Amount Cents `json:"amount"`
}

// Payout divides a pool among all publishers in proportion to their shares. The
// cents that rounding down leaves go to the largest remainders.
func (t *Tally) Payout(pool Cents) *Payout {
	payout := &Payout{Pool: pool, Payments: []Payment{}, Unallocated: pool}
	var total uint64
	for _, use := range t.credit.publishers {
		total += uint64(use.parts)
	}
	if total == 0 {
		return payout
	}
	var remainders []uint64
	var order []int
	for i, name := range t.credit.publishers.ranked() {
		use := t.credit.publishers[name]
		high, low := bits.Mul64(uint64(pool), uint64(use.parts))
		amount, remainder := bits.Div64(high, low, total)
		payout.Payments = append(payout.Payments, Payment{use.use(name), Cents(amount)})
		payout.Unallocated -= Cents(amount)
		remainders, order = append(remainders, remainder), append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range order[:payout.Unallocated] {
		payout.Payments[i].Amount++
	}
	payout.Unallocated = 0
	return payout
}
