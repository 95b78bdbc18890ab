package web_test

import "provd/document"

const (
	channel = "The harbour board resolved on Tuesday to dredge the eastern channel before the herring fleet returns, " +
		"after three trawlers grounded on the shifting bar within a single fortnight of thick weather"
	pilots = "Pilots blamed the winter gales for moving the sandbank two cables northward, and asked that the " +
		"leading lights be realigned at once by the chandler who tends them from his loft above the slipway"
	tenders = "Tenders close at Michaelmas, and the spoil will shore up the crumbling sea wall at Quillhaven, where " +
		"the spring tides have twice flooded the ropewalk and carried off a shed full of lobster pots"
	quince = "Grafting a quince onto hawthorn stock succeeds only when the scion is cut in deep dormancy and kept damp " +
		"until the sap rises, so bind every union with raffia sealed under warm beeswax and loosen it at midsummer"
	kiln = "A salt kiln must be fired slowly through the first night, because damp stoneware bursts without warning " +
		"and scatters shards across every glazed jug on the shelf below, which no potter ever forgets"
	unrelated = "Nobody here has written about the accordion tuner who commutes by gondola every second Thursday."
)

func harbour() document.Document {
	return document.Document{Text: channel + ".\n\n" + pilots + ".\n\n" + tenders + ".", Meta: document.Meta{
		ID: "dredging", URL: "https://harbour.example.org/dredging", Title: "Dredging the channel", Publisher: "Harbour Gazette",
		Author: "Marine Desk", Date: "2020-03-01", License: "CC-BY-4.0", Tier: document.Attribution,
	}}
}

func orchard() document.Document {
	return document.Document{Text: quince + ".", Meta: document.Meta{
		ID: "quince", URL: "https://orchard.example.net/quince", Title: "Quince on hawthorn", Publisher: "Orchard Press",
		Date: "2021", License: "All rights reserved", Tier: document.Reserved,
	}}
}

func plain(title, text string) document.Document {
	return document.Document{Text: text, Meta: document.Meta{ID: title, Title: title, Tier: document.Unknown}}
}
