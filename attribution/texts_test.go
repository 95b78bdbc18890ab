package attribution_test

const (
	ferry = `The Harwick ferry stopped running in the winter of 1963, when ice closed the estuary for eleven weeks. ` +
		`Its last master, a former trawlerman, kept the boiler warm throughout by burning the benches from the passenger saloon. ` +
		`When the thaw came the county had already signed a contract for a swing bridge, and the vessel was sold to a gravel merchant for ninety pounds. ` +
		`Her brass bell now hangs in the porch of the primary school, where it is rung at the end of every summer term. ` +
		`Older residents still call the foot of Chandler Street the landing, although the slipway was buried under a car park long ago.`
	ferryRewritten = `Ice blocked the estuary for eleven weeks during the winter of 1963, and that was the end of the ferry at Harwick. ` +
		`The final master, who had once worked on trawlers, burned the saloon's benches so that the boiler would stay warm. ` +
		`By the time of the thaw a swing bridge was under contract, so a gravel merchant bought the boat for ninety pounds. ` +
		`Today the primary school has its brass bell in the porch and rings it whenever the summer term ends.`
	bees = `A colony that is about to swarm gives several days of warning to anyone who lifts the lid. ` +
		`The workers hang peanut-shaped cells from the bottom bars, the queen is kept hungry until she is light enough to fly, and foraging slackens even in fine weather. ` +
		`I move the old queen into an empty box on the original stand, and let the returning foragers believe that the journey has already been made.`
	poem = "The kettle hums its one low note,\nthe window keeps the rain;\nI find your ticket in my coat\nand miss the evening train.\n" +
		"The platform lamps come stammering on,\nthe porter locks the gate,\nand all the reasons you have gone\nsit down with me and wait."
	unrelated = `To make a quick tomato sauce, soften a chopped onion in olive oil, add two cloves of garlic and a tin of tomatoes, and simmer for twenty minutes. ` +
		`Season it well, and stir in some basil just before you serve it.`
	sameTopic = `Many small ferries closed during the twentieth century as new bridges were built across rivers and estuaries. ` +
		`Cold winters made crossings unreliable, and county councils preferred roads that could be used all year. ` +
		`Some of the old vessels were sold for scrap, while others survive in museums, and local residents often remember them fondly.`
	banner = `Views expressed on these pages belong to their writers alone and may not reflect those of the editors, who welcome corrections by post at the usual address.`
	mit    = `Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated documentation files (the "Software"), ` +
		`to deal in the Software without restriction, including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software`

	russian = `Старый маяк на мысе Туманном погас осенью тысяча девятьсот пятьдесят восьмого года, когда шторм выбил стёкла фонаря. ` +
		`Смотритель Ефимов три ночи подряд жёг на скале костёр из разобранного сарая, чтобы рыбацкие баркасы нашли вход в бухту. ` +
		`Весной из области привезли новую линзу, но башню решили не чинить и поставили рядом железную мачту. ` +
		`Теперь в доме смотрителя устроен музей, где показывают его бинокль и обгоревший вахтенный журнал.`
	russianRewritten = `Осенью пятьдесят восьмого шторм разбил фонарь, и маяк на Туманном мысе перестал светить. ` +
		`Чтобы баркасы рыбаков смогли войти в бухту, смотритель Ефимов разобрал сарай и три ночи поддерживал костёр на скале. ` +
		`Новую линзу доставили весной, однако чинить башню не стали: рядом появилась мачта из железа. ` +
		`В его доме сейчас музей с биноклем и обгоревшим вахтенным журналом.`
	russianUnrelated = `Чтобы сварить хороший борщ, нужно заранее приготовить бульон, а свёклу потушить отдельно с ложкой уксуса. ` +
		`Когда картофель будет почти готов, в кастрюлю кладут капусту, и на следующий день суп становится только вкуснее.`
	chinese = `青石镇的老钟楼建于光绪年间，楼顶的铜钟重达两千斤。一九七六年的一场雷雨劈断了横梁，铜钟坠入楼下的水井，从此无人敲响。` +
		`三十年后，镇上的木匠周德福带着两个徒弟用滑轮把它吊了上来，又花了整个冬天修补裂缝。如今每逢除夕，全镇的孩子都会排队上楼撞钟。`
	chineseRewritten = `光绪年间，青石镇修起一座钟楼，上面挂着两千斤的铜钟。横梁在一九七六年被雷雨劈断，钟掉进了水井里。` +
		`过了三十年，木匠周德福和两个徒弟靠滑轮将钟吊起，并用一个冬天补好了裂缝。现在孩子们除夕都要排队去撞钟。`
	chineseUnrelated = `学习一门外语最重要的是每天坚持。早上可以花十分钟背单词，晚上再听一段新闻，时间长了自然会有进步。如果有机会，最好多和当地人聊天，不要害怕说错。`
)
