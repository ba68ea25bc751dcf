// Puts together an HTML file that needs nothing else, from a page's fixed parts and the data that its script shows.
#pragma once

// The texts of a folder's page.html, page.css and page.js. The build defines PAGE_PARTS for each such folder.
typedef struct {
    const char *markup, *style, *script;
} PageParts;

// The script finds `json` as the text of the element whose id is `data_id`. The caller frees the result.
char *html_page(PageParts parts, const char *data_id, const char *json);
