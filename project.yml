title: spacy-textsim
description: Builds the model wheels and the embedded English model, and reproduces the papers.

vars:
  source: https://raw.githubusercontent.com
  data: data
  word_vectors: en_core_web_lg

directories: [corpus, training, metrics]

assets:
  - dest: assets/downloads/stsb_en/train.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-en-train.csv"
    checksum: "21b3565f0d2d44475464fda8dc4b593e"
  - dest: assets/downloads/stsb_en/dev.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-en-dev.csv"
    checksum: "479c8c6b47814847bab462bf75decfe3"
  - dest: assets/downloads/stsb_en/test.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-en-test.csv"
    checksum: "c294b5cf44d2eedb739052f65cbddd99"
  - dest: assets/downloads/mrpc/train.txt
    url: "${vars.source}/wasiahmad/paraphrase_identification/88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus/msr_paraphrase_train.txt"
    checksum: "08fc0f011ec0c9cc9a260eac25bb0dc8"
  - dest: assets/downloads/mrpc/test.txt
    url: "${vars.source}/wasiahmad/paraphrase_identification/88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus/msr_paraphrase_test.txt"
    checksum: "626a37bd08407ea80abccbeb4adeac85"
  - dest: assets/downloads/paraphraser/train.xml
    url: "${vars.source}/AlexeySorokin/Paraphraser/61d4d9c190e8c265f8196c9ff167e4bfc5834d33/paraphraser/paraphrases_train.xml"
    checksum: "5737e136366c54f6f1ae003cafac4955"
  - dest: assets/downloads/paraphraser/test.xml
    url: "${vars.source}/AlexeySorokin/Paraphraser/61d4d9c190e8c265f8196c9ff167e4bfc5834d33/paraphraser/paraphrases_gold.xml"
    checksum: "e2f1d65f510d4ab6d514cdd990174c4c"
  - dest: assets/downloads/banking77/train.csv
    url: "${vars.source}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv"
    checksum: "cec64185f4197906aabce0781ef9a19b"
  - dest: assets/downloads/banking77/test.csv
    url: "${vars.source}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv"
    checksum: "8dcd9dc31b686c75ec1f24bf23c140cb"
  - dest: assets/downloads/stsb_ru/train.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-ru-train.csv"
    checksum: "b49aa1d5665af72547e04cc08730bf2d"
  - dest: assets/downloads/stsb_ru/dev.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-ru-dev.csv"
    checksum: "f0555215e4b3b9397ae8a73e4c775b5f"
  - dest: assets/downloads/stsb_ru/test.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-ru-test.csv"
    checksum: "8e8f486fe257c055c0469dcdd5dd263e"
  - dest: assets/downloads/stsb_zh/train.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-zh-train.csv"
    checksum: "81704e2e981e2058c5186e488eef759d"
  - dest: assets/downloads/stsb_zh/dev.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-zh-dev.csv"
    checksum: "1f24c8ab3640cdbbb6e045947beaec39"
  - dest: assets/downloads/stsb_zh/test.csv
    url: "${vars.source}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-zh-test.csv"
    checksum: "56eabd253513416957d1f466321c5cee"
  - dest: assets/downloads/trec/train.label
    url: "${vars.source}/brmson/question-classification/567a0e62a2ec8683f5b3d4b174284330e2f207fb/data/train_5500.label"
    checksum: "073462e3fcefaae31e00edb1f18d2d02"
  - dest: assets/downloads/trec/test.label
    url: "${vars.source}/brmson/question-classification/567a0e62a2ec8683f5b3d4b174284330e2f207fb/data/TREC_10.label"
    checksum: "323a3554401d86e650717e2d2f942589"
  - dest: assets/downloads/clinc150/all.json
    url: "${vars.source}/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json"
    checksum: "30c29dc6ab78edf3b5dfa640be204cde"
  - dest: assets/downloads/inspec/all.tar.gz
    url: "${vars.source}/snkim/AutomaticKeyphraseExtraction/cd662646e4f1f6a2f6957a5aee6885cb2a74afb9/Hulth2003.tar.gz"
    checksum: "54f5b3f033d856474f41b7ae1b37add4"

workflows:
  all: [convert, require-model-data, en-classes, en-tagger, en-wheel, distill-ru, ru-pairs,
        ru-classes, ru-tagger, ru-wheel, distill-zh, zh-pairs, zh-wheel]
  quick: [sample-classes, sample-tagger, sample-wheel]
  embedded: [require-open-data, distill-en, scorer-data, train-embedded, word-roles,
             encoder-texts, distill-encoder, fit-likely]
  encoder: [encoder-texts, distill-encoder]
  paper002: [convert, sif, cwvw]
  paper001: [convert, require-open-data, distill-ru, navec, joint-rnn]
  paper000: [convert, paraphraser-corpus, navec, paper000-models, paper000-tables]
  paper003: [convert, sean]
  scorers:
    [convert, mrpc-corpus, paraphraser-corpus, require-open-data, distill-ru, fast-scorers]
  transformers:
    [convert, mrpc-corpus, paraphraser-corpus, require-open-data, distill-ru, transformer-scorers]

commands:
  - name: convert
    help: Check the assets, and add those that the data folder lacks to it.
    script:
      - python scripts/convert_assets.py ${vars.data}

  - name: require-open-data
    help: Name the open sets that the data folder lacks, and their sources.
    script:
      - python -m benchmarks.sources ${vars.data} open_text open_pairs paws_wiki

  - name: distill-en
    help: Distil the embedded table.
    script:
      - python -m spacy_textsim distill --teacher sentence-transformers/paraphrase-MiniLM-L6-v2
        --teacher sentence-transformers/all-MiniLM-L6-v2 --cache cache -o training/table_en
        ${vars.data}/open_text/en_coco.txt.gz ${vars.data}/open_text/en_commonvoice.txt.gz
        ${vars.data}/open_text/en_goemotions.txt.gz ${vars.data}/open_text/en_news.txt.gz
        ${vars.data}/open_text/en_nq_questions.txt.gz ${vars.data}/open_text/en_sgd.txt.gz
        ${vars.data}/open_text/en_squad_questions.txt.gz ${vars.data}/open_text/en_taskmaster.txt.gz
        ${vars.data}/open_text/en_tatoeba.txt.gz ${vars.data}/open_text/en_tydi_questions.txt.gz
        ${vars.data}/open_text/en_uci_headlines.txt.gz ${vars.data}/open_text/en_webquestions.txt.gz
        ${vars.data}/open_text/en_wellformed_questions.txt.gz
        ${vars.data}/open_text/en_wiki_claims.txt.gz ${vars.data}/open_text/en_wikisplit.txt.gz
        ${vars.data}/open_text/en_wordnet_examples.txt.gz
        ${vars.data}/open_text/en_wordnet_glosses.txt.gz
      - python scripts/install_embedded.py training/table_en/sif_vectorizer/table.safetensors
    deps:
      - ${vars.data}/open_text
    outputs:
      - training/table_en

  - name: encoder-texts
    help: Mix the texts that the embedded encoder learns from.
    script:
      - python -m benchmarks.sources ${vars.data} open_text open_text_more
      - python scripts/mix_encoder_texts.py ${vars.data} corpus/encoder.txt
    outputs:
      - corpus/encoder.txt

  - name: distill-encoder
    help: Distil the embedded encoder, over the embedded table.
    script:
      - python scripts/distill_embedded_encoder.py corpus/encoder.txt training/encoder.safetensors
      - python scripts/install_embedded.py training/encoder.safetensors
    deps:
      - corpus/encoder.txt
      - spacy_textsim/data/table.safetensors
    outputs:
      - training/encoder.safetensors

  - name: fit-likely
    help: Fit the weights of the embedded likely model.
    script:
      - python -m scripts.fit_likely ${vars.data} spacy_textsim/data/likely.json
    deps:
      - spacy_textsim/data/table.safetensors
      - spacy_textsim/data/encoder.safetensors

  - name: scorer-data
    help: Mine, label and generate the embedded scorer's pairs.
    script:
      - python scripts/scorer_data/mine.py ${vars.data}/open_text corpus/scorer/mined.jsonl
      - python scripts/scorer_data/build.py ${vars.data} corpus/scorer/mined.jsonl corpus/scorer
    deps:
      - spacy_textsim/data/table.safetensors
      - assets/written_pairs
    outputs:
      - corpus/scorer/train.jsonl
      - corpus/scorer/dev.jsonl

  - name: train-embedded
    help: Train the embedded scorer.
    script:
      - python -m spacy_textsim train pairs corpus/scorer/train.jsonl --dev corpus/scorer/dev.jsonl
        --config configs/paraphrase_embedded.cfg -o training/embedded
      - python scripts/install_embedded.py training/embedded/paraphrase_scorer/scorer.safetensors
    deps:
      - corpus/scorer/train.jsonl
      - configs/paraphrase_embedded.cfg
    outputs:
      - training/embedded

  - name: sif
    help: Fit the paper's SIF on STS-B's training texts, and score it on the test pairs.
    script:
      - python scripts/write_texts.py ${vars.data}/stsb_en/train.jsonl.gz corpus/stsb_texts.txt
      - python -m spacy assemble configs/paper002_sif.cfg training/paper002_sif --paths.vectors
        ${vars.word_vectors} --paths.texts corpus/stsb_texts.txt
      - python scripts/score_vectors.py training/paper002_sif ${vars.data}/stsb_en/test.jsonl.gz

  - name: mrpc-corpus
    help: Hold out a tenth of train, and write all three splits for spaCy.
    script:
      - python scripts/hold_out_pairs.py ${vars.data}/mrpc/train.jsonl.gz corpus/mrpc --lang en
      - python -m spacy_textsim convert ${vars.data}/mrpc/test.jsonl.gz --lang en -o
        corpus/mrpc/test.spacy
    deps:
      - ${vars.data}/mrpc/train.jsonl.gz
      - ${vars.data}/mrpc/test.jsonl.gz
    outputs:
      - corpus/mrpc

  - name: paraphraser-corpus
    help: Hold out a tenth of train, and write all three splits for spaCy.
    script:
      - python scripts/hold_out_pairs.py ${vars.data}/paraphraser/train.jsonl.gz corpus/paraphraser
        --lang ru
      - python -m spacy_textsim convert ${vars.data}/paraphraser/test.jsonl.gz --lang ru -o
        corpus/paraphraser/test.spacy
    deps:
      - ${vars.data}/paraphraser/train.jsonl.gz
      - ${vars.data}/paraphraser/test.jsonl.gz
    outputs:
      - corpus/paraphraser

  - name: navec
    help: Write the Russian word vectors that the configs of Glazkova's models read.
    script:
      - python scripts/write_navec.py corpus/navec.bin
    outputs:
      - corpus/navec.bin

  - name: paper000-models
    help: Train and score Glazkova's three models and the two SVMs on vectors.
    script:
      - python -m spacy train configs/paper000_svm_features.cfg -o training/paper000_svm_features
        --paths.train corpus/paraphraser/train.spacy --paths.dev corpus/paraphraser/dev.spacy
      - python -m spacy evaluate training/paper000_svm_features/model-best
        corpus/paraphraser/test.spacy -o metrics/paper000_svm_features.json
      - python -m spacy train configs/paper000_lstm.cfg -o training/paper000_lstm --paths.train
        corpus/paraphraser/train.spacy --paths.dev corpus/paraphraser/dev.spacy
      - python -m spacy evaluate training/paper000_lstm/model-best corpus/paraphraser/test.spacy -o
        metrics/paper000_lstm.json
      - python -m spacy train configs/paper000_lstm_features.cfg -o training/paper000_lstm_features
        --paths.train corpus/paraphraser/train.spacy --paths.dev corpus/paraphraser/dev.spacy
      - python -m spacy evaluate training/paper000_lstm_features/model-best
        corpus/paraphraser/test.spacy -o metrics/paper000_lstm_features.json
      - python -m spacy train configs/paper000_svm_vectors.cfg -o training/paper000_svm_vectors
        --paths.train corpus/paraphraser/train.spacy --paths.dev corpus/paraphraser/dev.spacy
      - python -m spacy evaluate training/paper000_svm_vectors/model-best
        corpus/paraphraser/test.spacy -o metrics/paper000_svm_vectors.json
      - python -m spacy train configs/paper000_svm_vectors_features.cfg -o
        training/paper000_svm_vectors_features --paths.train corpus/paraphraser/train.spacy
        --paths.dev corpus/paraphraser/dev.spacy
      - python -m spacy evaluate training/paper000_svm_vectors_features/model-best
        corpus/paraphraser/test.spacy -o metrics/paper000_svm_vectors_features.json
    deps:
      - corpus/paraphraser
      - corpus/navec.bin
      - configs/paper000_svm_features.cfg
      - configs/paper000_lstm.cfg
      - configs/paper000_lstm_features.cfg
      - configs/paper000_svm_vectors.cfg
      - configs/paper000_svm_vectors_features.cfg
    outputs:
      - metrics/paper000_svm_features.json
      - metrics/paper000_lstm.json
      - metrics/paper000_lstm_features.json
      - metrics/paper000_svm_vectors.json
      - metrics/paper000_svm_vectors_features.json

  - name: paper000-tables
    help: Print the paper's three tables beside ours.
    script:
      - python scripts/paper000_features.py ${vars.data}/paraphraser/train.jsonl.gz
        training/paper000_svm_features/model-best metrics/paper000_features.md
      - python scripts/print_scores.py metrics/paper000_svm_features.json metrics/paper000_lstm.json
        metrics/paper000_lstm_features.json metrics/paper000_svm_vectors.json
        metrics/paper000_svm_vectors_features.json

  - name: distill-ru
    help: Distil a Russian table.
    script:
      - python -m spacy_textsim distill --teacher
        sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --lang ru --cache cache -o
        training/table_ru ${vars.data}/open_text/ru_commonvoice.txt.gz
        ${vars.data}/open_text/ru_news.txt.gz ${vars.data}/open_text/ru_rubq_questions.txt.gz
        ${vars.data}/open_text/ru_tatoeba.txt.gz ${vars.data}/open_text/ru_tydi_questions.txt.gz
        ${vars.data}/open_text/ru_ud_taiga.txt.gz ${vars.data}/open_text/ru_wiki_wikinews.txt.gz
        ${vars.data}/open_text/ru_xquad.txt.gz
    deps:
      - ${vars.data}/open_text
    outputs:
      - training/table_ru

  - name: fast-scorers
    help: Train and score the fast scorer on MRPC and ParaPhraser, on their own pairs alone.
    script:
      - python -m spacy_textsim train pairs ${vars.data}/mrpc/train.jsonl.gz -o training/mrpc_fast
      - python -m spacy evaluate training/mrpc_fast corpus/mrpc/test.spacy -o metrics/mrpc_fast.json
      - python -m spacy_textsim train pairs ${vars.data}/paraphraser/train.jsonl.gz --model
        training/table_ru --no-lookalikes -o training/paraphraser_fast
      - python -m spacy evaluate training/paraphraser_fast corpus/paraphraser/test.spacy -o
        metrics/paraphraser_fast.json
      - python scripts/print_scores.py metrics/mrpc_fast.json metrics/paraphraser_fast.json

  - name: transformer-scorers
    help: Train and score the transformer scorer on MRPC and ParaPhraser.
    script:
      - python -m spacy_textsim train pairs ${vars.data}/mrpc/train.jsonl.gz --config
        configs/paraphrase_transformer.cfg -o training/mrpc_transformer
      - python -m spacy evaluate training/mrpc_transformer corpus/mrpc/test.spacy -o
        metrics/mrpc_transformer.json
      - python -m spacy_textsim train pairs ${vars.data}/paraphraser/train.jsonl.gz --model
        training/table_ru --config configs/paraphrase_transformer_multilingual.cfg -o
        training/paraphraser_transformer
      - python -m spacy evaluate training/paraphraser_transformer corpus/paraphraser/test.spacy -o
        metrics/paraphraser_transformer.json
      - python scripts/print_scores.py metrics/mrpc_transformer.json
        metrics/paraphraser_transformer.json

  - name: word-roles
    help: Fit the ranker's word-role models. Needs en_core_web_sm, zh_core_web_sm and natasha.
    script:
      - python scripts/fit_roles.py ${vars.data}/open_text en ru zh

  - name: joint-rnn
    help: Train the tagger and its peers on three sets, with an ablation and learning curves.
    script:
      - python -m benchmarks --data ${vars.data} tagging tagging_ablation

  - name: sean
    help: Train SEAN and its paper's three baselines with five seeds; write tables, bars and the sweep of k.
    script:
      - python -m benchmarks.paper003 ${vars.data} metrics/paper003
    outputs:
      - metrics/paper003

  - name: cwvw
    help: Compare SIF with CwVW-SIF on 20 Newsgroups and IMDB.
    script:
      - python -m benchmarks.sources ${vars.data} 20newsgroups imdb
      - python scripts/paper002.py ${vars.data} ${vars.word_vectors} metrics/paper002.md

  - name: require-model-data
    help: Name the sets that the model wheels need and the data folder lacks.
    script:
      - python -m benchmarks.sources ${vars.data} open_text paws_wiki zhang2016_tweets rusentitweet
        ru_tweets_hashtags

  - name: distill-zh
    help: Distil a Chinese table.
    script:
      - python -m spacy_textsim distill --teacher
        sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --lang zh --cache cache -o
        training/table_zh ${vars.data}/open_text/zh_cmrc.txt.gz
        ${vars.data}/open_text/zh_commonvoice.txt.gz ${vars.data}/open_text/zh_crosswoz.txt.gz
        ${vars.data}/open_text/zh_news.txt.gz ${vars.data}/open_text/zh_tatoeba.txt.gz
        ${vars.data}/open_text/zh_xquad.txt.gz
    deps:
      - ${vars.data}/open_text
    outputs:
      - training/table_zh

  - name: en-classes
    help: Fit the filter and the classifier on Banking77.
    script:
      - python -m spacy_textsim train classes ${vars.data}/banking77/train.jsonl.gz -o
        training/en_classes
    deps:
      - ${vars.data}/banking77/train.jsonl.gz
    outputs:
      - training/en_classes

  - name: en-tagger
    help: Train the keyphrase tagger on the English tweets.
    script:
      - python scripts/lower_tweets.py ${vars.data}/zhang2016_tweets corpus/tweets
      - python -m spacy_textsim train keyphrases corpus/tweets/train.jsonl --dev
        corpus/tweets/dev.jsonl -o training/en_tagger
    deps:
      - ${vars.data}/zhang2016_tweets
    outputs:
      - training/en_tagger

  - name: ru-pairs
    help: Train the Russian scorer on ParaPhraser.
    script:
      - python -m spacy_textsim train pairs ${vars.data}/paraphraser/train.jsonl.gz --model
        training/table_ru -o training/ru_pairs
    deps:
      - ${vars.data}/paraphraser/train.jsonl.gz
      - training/table_ru
    outputs:
      - training/ru_pairs

  - name: ru-classes
    help: Fit the filter and the classifier on Russian sentiment.
    script:
      - python -m spacy_textsim train classes ${vars.data}/rusentitweet/train.jsonl.gz --model
        training/table_ru -o training/ru_classes
    deps:
      - ${vars.data}/rusentitweet/train.jsonl.gz
      - training/table_ru
    outputs:
      - training/ru_classes

  - name: ru-tagger
    help: Train a tagger on Russian tweets' hashtags.
    script:
      - python -m spacy_textsim train keyphrases ${vars.data}/ru_tweets_hashtags/all.jsonl.gz
        --model training/table_ru --config configs/keyphrases_hashtags.cfg -o training/ru_tagger
    deps:
      - ${vars.data}/ru_tweets_hashtags/all.jsonl.gz
      - training/table_ru
    outputs:
      - training/ru_tagger

  - name: zh-pairs
    help: Train the Chinese scorer on STS-B.
    script:
      - python -m spacy_textsim train pairs ${vars.data}/stsb_zh/train.jsonl.gz --model
        training/table_zh --dev ${vars.data}/stsb_zh/dev.jsonl.gz -o training/zh_pairs
    deps:
      - ${vars.data}/stsb_zh/train.jsonl.gz
      - training/table_zh
    outputs:
      - training/zh_pairs

  - name: sample-classes
    help: Fit the filter and the classifier on the sample tickets.
    script:
      - python -m spacy_textsim train classes assets/tickets.csv -o training/sample_classes
    deps:
      - assets/tickets.csv
    outputs:
      - training/sample_classes

  - name: sample-tagger
    help: Train the keyphrase tagger on the sample posts.
    script:
      - python -m spacy_textsim train keyphrases assets/posts.jsonl -o training/sample_tagger
    deps:
      - assets/posts.jsonl
    outputs:
      - training/sample_tagger

  - name: en-wheel
    help: Assemble, score and package the English pipeline.
    script:
      - python -m spacy assemble configs/pipeline_en.cfg training/pipeline_en
      - python scripts/package_pipeline.py en --data ${vars.data}
    deps:
      - training/en_classes
      - training/en_tagger
      - configs/pipeline_en.cfg
      - configs/cards.yml
    outputs:
      - packages/en

  - name: ru-wheel
    help: Assemble, score and package the Russian pipeline.
    script:
      - python -m spacy assemble configs/pipeline_ru.cfg training/pipeline_ru
      - python scripts/package_pipeline.py ru --data ${vars.data}
    deps:
      - training/ru_pairs
      - training/ru_classes
      - training/ru_tagger
      - configs/pipeline_ru.cfg
      - configs/cards.yml
    outputs:
      - packages/ru

  - name: zh-wheel
    help: Assemble, score and package the Chinese pipeline.
    script:
      - python -m spacy assemble configs/pipeline_zh.cfg training/pipeline_zh
      - python scripts/package_pipeline.py zh --data ${vars.data}
    deps:
      - training/zh_pairs
      - configs/pipeline_zh.cfg
      - configs/cards.yml
    outputs:
      - packages/zh

  - name: sample-wheel
    help: Assemble, score and package the sample pipeline.
    script:
      - python -m spacy assemble configs/pipeline_sample.cfg training/pipeline_sample
      - python scripts/package_pipeline.py sample
    deps:
      - training/sample_classes
      - training/sample_tagger
      - configs/pipeline_sample.cfg
      - configs/cards.yml
    outputs:
      - packages/sample
