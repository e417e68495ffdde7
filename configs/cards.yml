# What scripts/package_pipeline.py writes on each model's card. Data that is not `open` is
# non-commercial or unlicensed, and makes the model a local demonstration.

en:
  description: English sentence vectors, paraphrases, banking intents, keyphrases and expansions.
  notices: [spacy_textsim/data/CARD.md]
  sources:
    - &embedded
      {name: "The embedded table and scorer", author: "see LICENSES_SOURCES", license: "CC BY-SA 4.0", open: true}
    - {name: "en_core_web_sm's tagger and parser", author: "Explosion", license: "MIT", open: true}
    - {name: "Banking77, for the filter and the classifier", author: "Casanueva et al. 2020", license: "CC BY 4.0", open: true}
    - {name: "English tweets, for the keyphrase tagger", author: "Zhang et al. 2016", license: "none stated", open: false}
  scores:
    - {measure: similarity, name: "STS-B test", file: "{data}/stsb_en/test.jsonl.gz"}
    - {measure: pairs, name: "PAWS test", file: "{data}/paws_wiki/test.jsonl.gz"}
    - {measure: classes, name: "Banking77 test", file: "{data}/banking77/test.jsonl.gz"}
    - {measure: phrases, name: "English tweets, test", file: "{data}/zhang2016_tweets/test.jsonl.gz"}

ru:
  description: Russian sentence vectors, paraphrases, sentiment, keyphrases and hashtags.
  sources:
    - &teacher
      {name: "paraphrase-multilingual-MiniLM-L12-v2, the table's teacher", author: "Reimers and Gurevych", license: "Apache 2.0", open: true}
    - &wordfreq {name: "wordfreq, for the vocabulary", author: "Robyn Speer", license: "CC BY-SA 4.0", open: true}
    - &voice {name: "Common Voice sentences", author: "Mozilla Common Voice contributors", license: "CC0", open: true}
    - &tatoeba {name: "Tatoeba", author: "Tatoeba contributors", license: "CC BY 2.0", open: true}
    - &translated
      {name: "NTREX, FLORES-200 and XQuAD", author: "Federmann et al. 2022; NLLB Team 2022; Artetxe et al. 2020", license: "CC BY-SA 4.0", open: true}
    - {name: "RuBQ and UD Taiga", author: "Korablinov and Braslavski 2020; Lyashevskaya et al.", license: "CC BY-SA 4.0", open: true}
    - {name: "TyDi QA and RuBLiMP", author: "Clark et al. 2020; Taktasheva et al. 2024", license: "Apache 2.0 and CC BY-SA", open: true}
    - {name: "ParaPhraser, for the scorer", author: "Pronoza et al. 2016", license: "none stated", open: false}
    - {name: "RuSentiTweet, for the filter and the classifier", author: "Smetanin 2022", license: "none stated", open: false}
    - {name: "SentiRuEval tweets, for the tagger", author: "Loukachevitch et al. 2015 and 2016", license: "none stated", open: false}
  scores:
    - {measure: similarity, name: "STS-B Russian test", file: "{data}/stsb_ru/test.jsonl.gz"}
    - {measure: pairs, name: "ParaPhraser test", file: "{data}/paraphraser/test.jsonl.gz"}
    - {measure: classes, name: "RuSentiTweet test", file: "{data}/rusentitweet/test.jsonl.gz"}
    - {measure: held_out_phrases, name: "Russian tweets' hashtags, dev", file: "training/ru_tagger/meta.json"}

zh:
  description: Chinese sentence vectors, paraphrases and keyphrases.
  sources:
    - *teacher
    - *wordfreq
    - *voice
    - *tatoeba
    - *translated
    - {name: "CMRC 2018", author: "Cui et al. 2019", license: "CC BY-SA 4.0", open: true}
    - {name: "CrossWOZ", author: "Zhu et al. 2020", license: "Apache 2.0", open: true}
    - {name: "STS-B in Chinese, for the scorer", author: "Cer et al. 2017; May 2021", license: "partly non-commercial", open: false}
  scores:
    - {measure: similarity, name: "STS-B Chinese test", file: "{data}/stsb_zh/test.jsonl.gz"}
    - {measure: graded_pairs, name: "STS-B Chinese test", file: "{data}/stsb_zh/test.jsonl.gz"}

sample:
  description: A small English pipeline, trained on the project's samples to show the steps.
  notices: [spacy_textsim/data/CARD.md]
  sources:
    - *embedded
    - {name: "The project's sample tickets and posts", author: "model-written and model-labelled", license: "MIT", open: true}
  scores:
    - {measure: classes, name: "The tickets that it was trained on", file: "assets/tickets.csv"}
    - {measure: held_out_phrases, name: "The sample posts, dev", file: "training/sample_tagger/meta.json"}
