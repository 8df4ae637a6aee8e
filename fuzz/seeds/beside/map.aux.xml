<PAMDataset><SRS>PROJCS["S",UNIT["metre",1],AUTHORITY["EPSG","32611"]]</SRS><GeoTransform>1,2,0,9,0,-2</GeoTransform>
<Metadata><MDI key="NODATA_VALUES">1</MDI></Metadata><Item sample="0" role="scale">2</Item>
<PAMRasterBand band="1"><NoDataValue le_hex_equiv="000000000000F03F">1</NoDataValue><Offset>1</Offset></PAMRasterBand>
<PAMRasterBand band="2"><ColorInterp>Alpha</ColorInterp></PAMRasterBand></PAMDataset>
