// A shop till. Shape: the holder is in the project's own shared library, and allocates through the system's SQLite.
#include <journal.h>
#include <stdio.h>
#include <stdlib.h>

enum { PRODUCTS = 8000, CUSTOMERS = 5000, SALES = 4000 };
struct product { long cents; char name[56]; };
struct customer { long spent; char name[56]; };

static struct product *load_catalogue(void) {
    struct product *products = malloc(PRODUCTS * sizeof *products);
    for (int i = 0; i < PRODUCTS; i++) {
        products[i].cents = 99 + i % 900;
        snprintf(products[i].name, sizeof products[i].name, "Article %d", i);
    }
    return products;
}

static struct customer *load_customers(void) {
    struct customer *customers = calloc(CUSTOMERS, sizeof *customers);
    for (int i = 0; i < CUSTOMERS; i++) snprintf(customers[i].name, sizeof customers[i].name, "Card %d", i);
    return customers;
}

int main(void) {
    struct product *products = load_catalogue();
    struct customer *customers = load_customers();
    struct journal *journal = journal_open(32768);
    for (int sale = 0; sale < SALES; sale++) {
        char receipt[1024];
        struct product *product = &products[sale * 7 % PRODUCTS];
        snprintf(receipt, sizeof receipt, "%-450s%450s", product->name, customers[sale].name);
        customers[sale].spent += product->cents;
        journal_post(journal, sale, product->cents, receipt);
    }
    printf("takings %ld\n", journal_close(journal));
    free(customers);
    free(products);
}
