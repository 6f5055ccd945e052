"""The words of regression sheets in the languages of the classes that we know of, each under its idea.

A word that ends in * is a stem. Accents and letter case do not matter. To add a language, add its words here.
"""

WORDS = {
    "sum": """sum sums summa summan summor suma sumas sumatori* soma somas somatori* somme somma summe summen
        som total totals totales totais totalt totale totaal totaux gesamt jumlah jml sumy razem toplam yhteensä
        сумм* сума итог* всего разом 合計 合计 总和 之和 的和 합계 tổng άθροισμα σύνολο مجموع المجموع""",
    "mean": """mean means average averages avg ave avr media medias medio promedio* prom moyenne* moy mittel
        mittelwert* durchschnitt* gemiddeld* gem medel medelv* genomsnitt* snitt gennemsnit* rata rerata rataan
        średni* ortalama keskiarvo средн* ср середн* 平均 平均值 평균 μέση μέσος متوسط المتوسط""",
    "slope": """slope gradient pendiente inclinac* declive angular angolare pente directeur pendenza steigung
        anstieg regressionskoef* helling richtingsco* lutning* riktningsko* hældning* stigningstal*
        kemiringan gradien nachylenie kierunkowy směrnice eğim kulmakerroin наклон* углов* нахил* 斜率 傾き 기울기
        κλίση الميل""",
    "intercept": """intercept* intersec* intercep* interse* intersep intercetta ordenada ordonnée
        achsenabschnitt absolutglied schnittpunkt snijpunt asafsnede skärning* skæring* konstant* constant constante
        const potong perpotongan titikpotong corte kesim sabit wolny свободн* пересечен* отрезок сдвиг констант*
        截距 切片 절편 定数項 τεταγμένη الثابت""",
    "error": """error errors err erro erros errore erreur fehler fout fel galat kesalahan błąd hata ошибк*
        похибк* 误差 誤差""",
    "uncertainty": """uncertaint* unc sigma incertidumbre* incerte* incertitude* unsicherheit* osäkerhet*
        mätosäkerhet* ketidakpastian ralat погрешн* неопредел*""",
    "standard": "standard std st estándar típic* padrão standar baku type стандартн* станд",
    "standard error": "se stderr sterr standardfel* standardfehler medelfel* ee",
    "standard deviation": "sd stdev stdevp stddev desvest desvpad standardavvik* standardabweich* ско среднеквадрат*",
    "deviation": """deviation* dev desvia* desvio* desv écart* scarto abweichung* avvikelse* simpangan deviasi
        selisih отклонен* откл""",
    "scatter": "scatter steyx rmse dispersi* streuung spridning* разброс",
    "residual": """residual* residu* resid res residuo* resíduo* résidu* rest sisa sisaan reszt* остат* невязк*
        залиш* 残差 잔차""",
    "fitted": """fitted fit predict* pred estimat* estimad* estimé* est calc calculated calculad*
        calculé calculée calculés calculées calcolat* berechnet* ajust* teóric*
        model modelo modell trend tendencia trendline previst* predich* prévu* prédit* geschätzt* skattad*
        skattat beräknad* anpassad* förutsagd* predikterad* förväntad prediksi estimasi taksiran topi duga
        dugaan tahmin hat расч* предсказ* теор* модел* тренд* выровн* регр 预测值 予測値""",
    "forecast": """forecast* pronóstic* pronostic* proyecc* proyectad* previsão previsões previsión prévision*
        projec* projeç* prognos* prognoz* ramalan peramalan extrapol* interpol* прогноз*""",
    "unknown": "unknown* unk desconocid* desconhecid* incógnita inconnu* okänd* okänt unbekannt* неизвест*",
    "square": """square squared squares sq sqr cuadrad* cuadrátic* quadrad* carré* quadrat* kvadrat* kuadrat
        квадрат* 平方 kare karesi 제곱""",
    "root": "root sqrt raíz racine wurzel rot roten akar корень",
    "product": "product products producto* produto* produit* produkt* perkalian произведен*",
    "correlation": """correl* corrél* corr korrel* korelasi korelac* pearson pmcc множественный multipel корреляц*
        相关系数 相関係数 상관계수 korelasyon""",
    "determination": "determina* détermina* bestimmtheit* förklaringsgrad* rsq детерминац* 决定系数 決定係数 결정계수",
    "coefficient": "coef* coéf* koef* коэф* коеф*",
    "regression": "regress* régress* regresi* регресс*",
    "linear": "linear",
    "count": """count observations observaciones observações observationer beobachtungen anzahl antal banyaknya
        наблюдения наблюдений 观测值""",
    "points": "points puntos pontos punkter datos dados data pairs pares sampel точек",
    "amount": "number número numero nombre cantidad quantidade banyak число количество кол",
    "index": """no nr nro num nº n° № index idx id item ítem trial run obs observation observación observação
        point punto ponto punkt sample muestra amostra prov försök mätning ensayo ensaio medición medida dato
        nomor nomer urut percobaan responden subject student estudiante alumno aluno elev siswa row case reading
        measurement serial sl versuch messung essai номер наблюдение опыт* пп""",
    "period": """year years month week day quarter period año años ano anos mes mês meses semana día dia periodo
        período trimestre année mois jahr monat år månad vecka dag tahun bulan minggu hari periode год годы
        месяц неделя день период квартал""",
    "measure": """time tiempo tempo temps zeit tid waktu время t age edad idade ålder umur usia возраст hours
        horas timmar jam mass masa massa масса load carga concentra* conc konsentrasi koncentration концентрац*
        volume volumen volt* distan* jarak length longitud temperat* suhu температур* dose dosis force fuerza
        current""",
    "independent": "independ* indépend* explanatory predictor oberoende bebas unabhängig* независим*",
    "dependent": "dependent dependiente dependente dependen dépendant* response beroende terikat abhängig* зависим*",
    "weight": "weights weighting ponderación вес",
    "freedom": "df dof gl fg ddl freedom libertad liberdade liberté freiheitsgrad* frihetsgrad* свободы",
    "lower": "lower low inferior nedre untere нижн* bawah",
    "upper": "upper high superior övre obere верхн* atas",
    "adjusted": "adjusted adj justerad* adjustiert* нормированн* скорректир*",
    "variance": "variance varianza variância varians varianz variansi ragam дисперси*",
    "covariance": "covar* kovar* ковариац*",
    # Statistics and working that have no id of ours.
    "other": """median mediana медиана minimum maximum mínimo máximo минимум максимум anova percentil* персентиль
        перцентиль significance signifikan* значимость
        mape mse mad mae ssr sst sstot ssreg linest линейн
        аппроксимац* elastici* эластичн* leverage tertinggi terendah rank ranks rango rangos rang ранг ранги posto
        peringkat critical crit crític* kritis* критич* крит tabel табл*""",
    "numerator": "numerator numerador numérateur zähler pembilang täljare числитель",
    "denominator": "denominator denominador dénominateur nenner penyebut nämnare знаменатель",
    "code": "code coded kode koding código codificad* kod rang условн*",
    "change": """change growth increase tasa taxa variación variação crecimiento crescimento förändring
        pertumbuhan perubahan прирост* темп""",
    "remark": """note notes comment* remark* nota notas comentario* kommentar* anteckning* keterangan catatan
        примечан*""",
    "filler": """of the de del da do das dos la el los las du des der av för dari for in on en al a value values
        valor valores värde värden nilai значение значения значений и to член wyraz noktası""",
}

# Words around the name of an answer that leave its meaning as it is. They are matched whole, with their accents.
_FRAMING = """the my our your so thus hence therefore then answer final what is find calculate compute calculation
    manual manually by hand using from formula value of for parameter equation least squares regression line axis
    el la los las de del valor cálculo calcular parámetro ecuación recta regresión mínimos cuadrados fórmula eje
    entonces respuesta con do da com parâmetro equação reta regressão quadrados eixo logo portanto resposta
    значение параметр уравнения регрессии прямой линии найдем найдём расчет расчёт по формуле мнк точка осью ответ
    тангенс угла nilai menghitung mencari hitung persamaan garis rumus dengan sumbu jadi maka jawab
    värde värdet beräkna linjens med axeln alltså svar"""
FRAMING = frozenset(_FRAMING.split())

# The joints of a sentence such as "the slope is about 7 and the intercept is −81".
IS = ("is", "was", "equals", "es", "é", "равен", "равна", "равно", "составляет", "adalah", "sebesar", "är", "blir")
OF = ("of", "de", "von", "på")
ABOUT = ("about", "approximately", "aproximadamente", "примерно", "sekitar", "ungefär", "cirka")
AND = ("and", "y", "e", "и", "dan", "och")
WHERE = ("where", "with", "donde", "con", "onde", "com", "где", "dimana", "dengan", "där", "med")

# What courses fit against what: words for X, and words for its Y. A stem ends in *, as above.
CUSTOMS = (
    (
        "concentra* conc konsentrasi koncentration* konzentration концентрац* ppm",
        "absorb* absorv* abs extinktion signal señal sinal fluoresc* intensi* peak поглощ* оптическ*",
    ),
    (
        "force load fuerza carga força kraft gaya beban сила нагрузка",
        "extension stretch elongat* elonga* alargamiento alongamento förlängning dehnung pertambahan удлинение",
    ),
    (
        "advert* adverts ads marketing promo* publicidad* propaganda reklam* werbung iklan реклам*",
        "sales revenue* ventas vendas försäljning umsatz penjualan продаж* выручка",
    ),
    ("income ingreso* renta renda inkomst* einkommen pendapatan доход*", "consum* konsum* потреблен* расход*"),
    ("hours horas timmar stunden jam часы", "score* grade* marks exam nota calificaci* poäng cost* costo* custo*"),
    ("experience experiencia experiência erfarenhet pengalaman стаж", "salary salario* wage* lön gaji зарплата"),
)

# Parts of the words that head final answers.
ANSWER = (
    "answer|final|r[eé]sult|conclu|summary|report|quoted|write.?up|respuesta|resposta|risultat|r[ée]ponse|r[ée]sum"
    "|ergebnis|antwo|svar|slutsats|hasil|jawab|kesimpulan|sonuç|cevap|wynik|ответ|вывод|результат|итог|答|结果|结论|結果|結論"
)

# Beside a point, these say that it was meant to be left out.
NOT_USED = "not used|unused|not incl|exclu|omit|ignor|discard|reject|left out|descart|no (?:se )?usa|nicht verw|исключ"
# Parts of the words that say why a point was not used.
LEFT_OUT = (
    f"{NOT_USED}|outl[iy]|anomal|saturat|elastic limit|linear (?:range|region|part)"
    "|at[ií]pic|aberra|ausrei|pencilan|uteslut|выброс|промах"
)

# What people type for a reading that they do not have.
_MISSING = """n/a na n.a n.a. nan null none nil nd n.d n.d. n/d n/r s/d s/n missing blank - -- --- – — − . .. ... … ? ??
    * н/д нд нет saknas kosong k.a. falta no_data not_available not_measured sin_dato sin_datos sem_dados нет_данных
    tidak_ada"""
MISSING = frozenset(word.replace("_", " ") for word in _MISSING.split())
