"""The usual answer scales, in the window's five languages.

The lists are model-made. They only ever propose an order, which the user sees and confirms.
"""

# `<` leads to the next level, and `|` parts the wordings of one. The levels of these mirror each
# other, wording by wording, so that an end which nobody chose can be told from the other end.
TWO_SIDED = (
    # Agreement
    "Strongly disagree|Completely disagree|Totally disagree|Disagree strongly|Fully disagree"
    " < Disagree < Mostly disagree|Moderately disagree"
    " < Somewhat disagree|Tend to disagree|Disagree somewhat|Rather disagree"
    " < Slightly disagree|Disagree a little"
    " < Neither agree nor disagree|Neither disagree nor agree|Neutral|Undecided|Neither"
    " < Slightly agree|Agree a little < Somewhat agree|Tend to agree|Agree somewhat|Rather agree"
    " < Mostly agree|Moderately agree < Agree"
    " < Strongly agree|Completely agree|Totally agree|Agree strongly|Fully agree",
    "Pas du tout d'accord|Totalement en désaccord|Fortement en désaccord|Tout à fait en désaccord"
    " < Pas d'accord|En désaccord < Plutôt pas d'accord|Plutôt en désaccord"
    " < Ni d'accord ni pas d'accord|Ni d'accord ni en désaccord|Ni en accord ni en désaccord"
    "|Ni en désaccord ni d'accord|Neutre|Indifférent"
    " < Plutôt d'accord|Plutôt en accord < D'accord|En accord"
    " < Tout à fait d'accord|Totalement d'accord|Fortement d'accord|Tout à fait en accord",
    "Hoàn toàn không đồng ý|Rất không đồng ý < Không đồng ý < Hơi không đồng ý"
    " < Trung lập|Bình thường|Phân vân|Trung dung|Không có ý kiến|Không ý kiến"
    " < Hơi đồng ý < Đồng ý < Hoàn toàn đồng ý|Rất đồng ý",
    "کاملاً مخالفم|کاملاً مخالف|بسیار مخالفم|خیلی مخالفم < مخالفم|مخالف"
    " < تا حدودی مخالفم|تا حدی مخالفم"
    " < نه موافقم نه مخالف|نه موافق نه مخالف|نه موافقم نه مخالفم|نظری ندارم|بی‌نظر|خنثی"
    " < تا حدودی موافقم|تا حدی موافقم < موافقم|موافق"
    " < کاملاً موافقم|کاملاً موافق|بسیار موافقم|خیلی موافقم",
    "Напълно несъгласен|Категорично несъгласен|Изобщо не съм съгласен < Несъгласен"
    " < По-скоро несъгласен|Отчасти несъгласен"
    " < Нито съгласен, нито несъгласен|Неутрален|Неутрално"
    " < По-скоро съгласен|Отчасти съгласен < Съгласен < Напълно съгласен|Категорично съгласен",
    # Satisfaction
    "Extremely dissatisfied|Completely dissatisfied < Very dissatisfied|Very unsatisfied"
    " < Dissatisfied|Unsatisfied < Moderately dissatisfied"
    " < Somewhat dissatisfied|Fairly dissatisfied < Slightly dissatisfied"
    " < Neither satisfied nor dissatisfied|Neither dissatisfied nor satisfied|Neutral"
    " < Slightly satisfied < Somewhat satisfied|Fairly satisfied < Moderately satisfied"
    " < Satisfied|Satisfied < Very satisfied|Very satisfied"
    " < Extremely satisfied|Completely satisfied",
    "Très insatisfait < Insatisfait < Plutôt insatisfait < Ni satisfait ni insatisfait|Neutre"
    " < Plutôt satisfait < Satisfait < Très satisfait",
    "Rất không hài lòng|Hoàn toàn không hài lòng < Không hài lòng < Bình thường|Trung lập"
    " < Hài lòng < Rất hài lòng|Hoàn toàn hài lòng",
    "کاملاً ناراضی|بسیار ناراضی|خیلی ناراضی < ناراضی < نسبتاً ناراضی"
    " < نه راضی نه ناراضی|متوسط|خنثی < نسبتاً راضی < راضی < کاملاً راضی|بسیار راضی|خیلی راضی",
    "Много недоволен|Напълно неудовлетворен < Недоволен|Неудовлетворен"
    " < По-скоро недоволен|По-скоро неудовлетворен < Нито доволен, нито недоволен|Неутрален"
    " < По-скоро доволен|По-скоро удовлетворен < Доволен|Удовлетворен"
    " < Много доволен|Напълно удовлетворен",
    # Importance and likelihood
    "Very unimportant < Unimportant < Somewhat unimportant"
    " < Neither important nor unimportant|Neutral"
    " < Somewhat important < Important < Very important",
    "Extremely unlikely < Very unlikely < Unlikely < Somewhat unlikely"
    " < Neither likely nor unlikely|Neutral"
    " < Somewhat likely < Likely < Very likely < Extremely likely",
)
# These come first where both kinds fit, as they add no answer that nobody gave.
ONE_SIDED = (
    # Frequency
    "Never|None of the time < Almost never|Hardly ever < Very rarely"
    " < Rarely|Seldom|A little of the time < Occasionally < Sometimes|Some of the time"
    " < About half the time < Fairly often < Often|Frequently < Usually|Most of the time"
    " < Very often|Very frequently < Almost always < Always|All of the time|All the time",
    "Never < Yearly|Once a year < A few times a year|Several times a year"
    " < Less than monthly|Less than once a month|Every few months|Once every few months"
    " < Monthly|Once a month"
    " < A few times a month|Several times a month|Every few weeks|Once every few weeks"
    " < Weekly|Once a week < Several times a week|A few times a week < Daily|Every day|Once a day"
    " < Several times a day|A few times a day|Multiple times a day",
    "Not at all < Several days < More than half the days < Nearly every day",
    "Jamais < Presque jamais < Très rarement < Rarement"
    " < Parfois|Quelquefois|De temps en temps|Occasionnellement < Assez souvent < Souvent"
    " < Très souvent|La plupart du temps < Presque toujours < Toujours|Tout le temps",
    "Không bao giờ|Chưa bao giờ < Hiếm khi|Ít khi < Thỉnh thoảng|Đôi khi < Thường xuyên"
    " < Rất thường xuyên < Luôn luôn",
    "هرگز|هیچ‌وقت|هیچ‌گاه < به‌ندرت < گاهی|گاهی اوقات|بعضی اوقات"
    " < اغلب|اغلب اوقات|بیشتر اوقات|معمولاً < همیشه",
    "Никога < Почти никога < Много рядко < Рядко < Понякога < Често < Много често"
    " < Почти винаги < Винаги",
    # Satisfaction
    "Not at all satisfied|Not satisfied at all < Not satisfied|Not very satisfied|Not so satisfied"
    " < Slightly satisfied < Neutral < Somewhat satisfied|Moderately satisfied|Fairly satisfied"
    " < Satisfied < Very satisfied < Extremely satisfied|Completely satisfied",
    "Pas du tout satisfait < Pas satisfait < Peu satisfait|Plutôt pas satisfait"
    " < Moyennement satisfait|Neutre < Assez satisfait|Plutôt satisfait < Satisfait"
    " < Très satisfait|Tout à fait satisfait",
    # Importance
    "Not at all important|Not important at all < Not important|Unimportant"
    " < Not very important|Not so important|Of little importance < Slightly important < Neutral"
    " < Somewhat important < Moderately important|Fairly important < Important"
    " < Very important < Extremely important|Essential",
    "Pas du tout important < Pas important|Sans importance < Peu important"
    " < Moyennement important|Neutre < Assez important|Plutôt important < Important"
    " < Très important < Extrêmement important|Essentiel",
    "Hoàn toàn không quan trọng|Rất không quan trọng < Không quan trọng < Ít quan trọng"
    " < Bình thường < Khá quan trọng < Quan trọng < Rất quan trọng < Cực kỳ quan trọng",
    "اصلاً مهم نیست|کاملاً بی‌اهمیت < بی‌اهمیت|مهم نیست < کم‌اهمیت|کمی مهم"
    " < نسبتاً مهم|تا حدودی مهم|متوسط < مهم < بسیار مهم|خیلی مهم",
    "Изобщо не е важно|Напълно маловажно < Не е важно|Неважно < Маловажно|Слабо важно"
    " < Умерено важно|Донякъде важно|Средно важно < Важно < Много важно < Изключително важно",
    # Likelihood
    "Not at all likely < Not likely|Not very likely|Not so likely < Slightly likely"
    " < Somewhat likely|Moderately likely|Fairly likely < Likely < Very likely < Extremely likely",
    "Definitely not < Probably not < Might or might not|Possibly|Maybe < Probably|Probably yes"
    " < Very probably < Definitely|Definitely yes",
    "Pas du tout probable|Très improbable < Très peu probable < Improbable < Peu probable"
    " < Ni probable ni improbable|Neutre < Assez probable|Plutôt probable < Probable"
    " < Très probable < Extrêmement probable",
    "Certainement pas < Probablement pas < Peut-être < Probablement < Certainement",
    "Chắc chắn không|Rất khó xảy ra < Không có khả năng|Có lẽ không < Ít có khả năng|Khó xảy ra"
    " < Không chắc|Bình thường < Có khả năng|Có thể < Rất có khả năng|Rất có thể"
    " < Chắc chắn|Chắc chắn có",
    "بسیار بعید|خیلی بعید|قطعاً نه < بعید|احتمالاً نه < شاید|خنثی < محتمل|احتمالاً"
    " < بسیار محتمل|خیلی محتمل|قطعاً|حتماً",
    "Изобщо не е вероятно|Със сигурност не < Много малко вероятно < Малко вероятно|Вероятно не"
    " < Може би|Неутрално < Вероятно|Вероятно да < Много вероятно < Със сигурност|Със сигурност да",
    # Quality
    "Terrible < Very poor|Very bad < Poor|Bad < Below average"
    " < Fair|Average|Acceptable|Satisfactory|Okay|OK|Neutral < Above average < Good < Very good"
    " < Excellent < Outstanding",
    "Très mauvais < Mauvais < Médiocre|Insuffisant < Passable < Moyen|Moyenne|Correct < Assez bien"
    " < Bon|Bonne|Bien < Très bon|Très bonne|Très bien < Excellent",
    "Rất kém|Rất tệ < Kém|Tệ|Yếu < Trung bình|Bình thường < Khá < Tốt|Giỏi < Rất tốt < Xuất sắc",
    "خیلی ضعیف|بسیار ضعیف|خیلی بد|بسیار بد < ضعیف|بد < متوسط < خوب < خیلی خوب|بسیار خوب < عالی",
    "Много лошо|Много лош|Много слабо < Лошо|Лош|Слабо|Слаб < Задоволително|Средно|Среден"
    " < Добро|Добър|Добре < Много добро|Много добър|Много добре < Отлично|Отличен",
    # Amount
    "Not at all|None < Very little < A little|A little bit|Slightly < Somewhat|Some"
    " < Moderately|A moderate amount < Quite a bit|Quite a lot < A lot|Much|Very"
    " < Very much|A great deal < Extremely|Completely",
    "None < Very low < Low < Medium|Moderate|Average < High < Very high",
    "None < Very mild|Minimal < Mild < Moderate < Severe < Very severe|Extreme",
    "Pas du tout|Aucun < Très peu < Un peu|Peu < Moyennement|Modérément < Assez < Beaucoup"
    " < Énormément|Extrêmement|Tout à fait",
    "Très faible < Faible < Moyen|Moyenne|Modéré < Élevé|Fort < Très élevé|Très fort",
    "Hoàn toàn không|Không chút nào < Rất ít < Ít|Một chút < Vừa phải|Trung bình|Bình thường"
    " < Khá nhiều < Nhiều < Rất nhiều",
    "Rất thấp < Thấp < Trung bình < Cao < Rất cao",
    "اصلاً|هیچ < خیلی کم|بسیار کم < کم < متوسط|تا حدودی|تا حدی < زیاد < خیلی زیاد|بسیار زیاد",
    "Изобщо не|Никак < Много малко < Малко < Умерено|Средно|Донякъде < Доста < Много"
    " < Изключително|Изключително много",
    "Много ниско < Ниско < Средно < Високо < Много високо",
)
YES_OR_NO = (
    "No < Maybe < Yes",
    "Non < Plutôt non < Peut-être < Plutôt oui < Oui",
    "Không < Có",
    "خیر|نه < بله|بلی|آری",
    "Не < По-скоро не < По-скоро да < Да",
)
NO_ANSWERS = (
    "Don't know|Do not know|I don't know|DK|Not sure|Unsure|Can't say|No opinion|No answer"
    "|Not applicable|Does not apply|Prefer not to say|Prefer not to answer|Refused"
    "|Refusal|Declined|Skipped|Missing|Not asked|Not answered|No response|Can't choose|NA|NAP|IAP"
    "|Ne sait pas|Ne sais pas|Je ne sais pas|NSP|Sans avis|Sans opinion|Ne se prononce pas"
    "|Sans objet|Non concerné|Non applicable|Sans réponse|Refus|Je préfère ne pas répondre"
    "|Không biết|Không rõ|Không áp dụng|Không trả lời|Từ chối trả lời|Không có ý kiến"
    "|نمی‌دانم|نظری ندارم|بدون پاسخ|بی‌پاسخ|مصداق ندارد"
    "|Не знам|Не зная|Не мога да преценя|Нямам мнение|Без мнение|Без отговор|Неприложимо|Отказ"
)
