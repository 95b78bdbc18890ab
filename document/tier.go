package document

// Tier says in one word what a document's licence allows.
type Tier string

// The tiers. OptedOut comes from a restriction, never from a licence.
const (
	PublicDomain  Tier = "public-domain"
	Permissive    Tier = "permissive"
	Attribution   Tier = "attribution"
	ShareAlike    Tier = "share-alike"
	NonCommercial Tier = "non-commercial"
	NoDerivatives Tier = "no-derivatives"
	Reserved      Tier = "reserved"
	Unknown       Tier = "unknown"
	OptedOut      Tier = "opted-out"
)

// Tiers lists every tier, freest first.
func Tiers() []Tier {
	return []Tier{PublicDomain, Permissive, Attribution, ShareAlike, NonCommercial, NoDerivatives, Reserved, Unknown, OptedOut}
}
