package catalog

import "fmt"

type Product struct{ Name, Blurb string }

func Load(count int) []Product {
	products := make([]Product, count)
	for i := range products {
		products[i] = Product{fmt.Sprint("Kettle ", i), fmt.Sprint("Boils a litre in two minutes, model ", i)}
	}
	return products
}

func PriceHistory(products []Product) map[string][]int32 {
	history := make(map[string][]int32, len(products))
	for _, product := range products {
		history[product.Name] = make([]int32, 12)
	}
	return history
}
