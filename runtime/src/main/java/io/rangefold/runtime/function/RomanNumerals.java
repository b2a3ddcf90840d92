package io.rangefold.runtime.function;

/** The numbers from 1 to 3999 as the Romans wrote them. */
final class RomanNumerals {
  static final int LARGEST = 3_999;

  private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
  private static final String[] LETTERS = "M CM D CD C XC L XL X IX V IV I".split(" ", -1);

  private RomanNumerals() {}

  /** Empty for 0. */
  static String of(int number) {
    StringBuilder numeral = new StringBuilder();
    int rest = number;
    for (int i = 0; i < VALUES.length; i++) {
      numeral.append(LETTERS[i].repeat(rest / VALUES[i]));
      rest %= VALUES[i];
    }
    return numeral.toString();
  }

  /** The number that a numeral in capitals stands for; 0 unless it is in the standard form. */
  static int parse(String numeral) {
    int number = 0;
    for (int i = 0, at = 0; i < VALUES.length; i++) {
      for (; number <= LARGEST && numeral.startsWith(LETTERS[i], at); at += LETTERS[i].length()) {
        number += VALUES[i];
      }
    }
    return number <= LARGEST && of(number).equals(numeral) ? number : 0;
  }
}
