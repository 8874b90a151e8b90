int sample_answer(void);

int sample_answer(void) {
    return 42;
}
